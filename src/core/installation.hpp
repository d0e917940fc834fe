#pragma once

#include <string>
#include <string_view>

namespace cudaenv {

/// The path of `shim` or `unchanged` in the installation that this manager belongs to.
std::string companion_program(std::string_view name);

}  // namespace cudaenv
