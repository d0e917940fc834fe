#pragma once

#include <string>

#include "cli/command.hpp"

namespace cudaenv {

std::string usage_line(const Command& command);
std::string command_help(const Command& command);
std::string general_help();

/// The manual page, in roff.
std::string manual_page();

}  // namespace cudaenv
