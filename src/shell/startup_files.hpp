#pragma once

#include <string>

#include "shell/shell.hpp"

namespace cudaenv {

/// Puts `line` where each way into the shell runs it: interactive and login shells, and
/// `ssh host command`. A way that already sets cudaenv up is left alone. Returns the files that it
/// changed; if one cannot be read, it changes none.
Strings add_startup_lines(const Shell& shell, const std::string& line, const Context& context);

}  // namespace cudaenv
