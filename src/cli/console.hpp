#pragma once

#include "platform/variables.hpp"

namespace cudaenv {

/// Sends messages to standard error, in colour if that is a terminal and NO_COLOR is not set.
void start_console(const Variables& variables);

}  // namespace cudaenv
