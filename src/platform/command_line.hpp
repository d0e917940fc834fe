#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "platform/text.hpp"

// Windows passes a program one string. These functions are pure, so that every system tests them.
namespace cudaenv {

struct CommandWord {
  std::string value;
  size_t offset = 0;  ///< where it starts in the command line
};

/// As Microsoft's C runtime does. In the program's name, quotes toggle and backslashes are
/// ordinary.
std::vector<CommandWord> split_command_line(std::string_view line);

/// A command line that splits into `arguments`. Those that end `own_line` too are passed on as they
/// were written, because some programs split their command lines by rules of their own.
std::string make_command_line(const Strings& arguments, std::string_view own_line = {});

}  // namespace cudaenv
