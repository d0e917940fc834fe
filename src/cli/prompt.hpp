#pragma once

#include <string>

#include "cli/command.hpp"

namespace cudaenv {

Flag yes_flag();

/// Asks on standard error and reads a line, unless `--yes` was given. Throws unless the answer is
/// yes.
void confirm(const Arguments& arguments, const std::string& question);

}  // namespace cudaenv
