#pragma once

#include <string>
#include <vector>

#include "platform/text.hpp"

namespace cudaenv {

/// A line of a build file that spells out a toolkit's directory.
struct SpelledPath {
  size_t line = 0;
  std::string directory;
};

/// The command that builds with a file of this name; empty if it is no build file.
Strings build_command_for(std::string_view name);

/// The lines that name /usr/local/cuda, its like or one of `toolkits`, less those that only serve
/// when none of `variables` is set or no nvcc is on PATH.
std::vector<SpelledPath> spelled_paths(std::string_view name, std::string_view text,
                                       const Strings& toolkits, const Strings& variables);

}  // namespace cudaenv
