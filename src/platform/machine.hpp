#pragma once

#include <string>

#include "platform/text.hpp"

namespace cudaenv {

/// As Linux spells it: `x86_64`, `aarch64` or `ppc64le`.
std::string processor_name();

/// The top directories of the fixed disks.
Strings local_drives();

}  // namespace cudaenv
