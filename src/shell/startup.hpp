#pragma once

#include <cstdint>
#include <string>

#include "shell/shell.hpp"

// The line in a shell's start-up file.
namespace cudaenv {

enum class Integration : std::uint8_t { shims_only, hook, hook_with_msvc };

/// One line, which works before anything of cudaenv's is on PATH.
std::string startup_line(const Shell& shell, Integration integration, const Context& context);

/// The code that defines the hook, with the places of cudaenv's programs in it.
std::string hook_script(const Shell& shell, const Context& context);

/// Appends `line` to `file`. False, with nothing changed, if the file already sets cudaenv up.
bool add_startup_line(const std::string& file, const std::string& line);

}  // namespace cudaenv
