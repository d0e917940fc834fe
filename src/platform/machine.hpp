#pragma once

#include <string>

namespace cudaenv {

/// As Linux spells it: `x86_64`, `aarch64` or `ppc64le`.
std::string processor_name();

}  // namespace cudaenv
