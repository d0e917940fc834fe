#pragma once

#include "core/index.hpp"

namespace cudaenv {

/// Makes the home that stands in for a selection that cannot be used. It looks enough like a
/// toolkit that Make, CMake, Meson and clang take it and fail, where they would otherwise go on to
/// the machine's default. Never waits and never throws: false if the root is locked just now.
bool write_placeholder(const Index& index);

}  // namespace cudaenv
