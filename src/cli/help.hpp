#pragma once

#include <string>

#include "cli/command.hpp"

namespace cudaenv {

/// Such as `-f, --force`.
std::string flag_spelling(const Flag& flag);

std::string usage_line(const Command& command);
std::string command_help(const Command& command);
std::string general_help();

}  // namespace cudaenv
