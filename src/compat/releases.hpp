#pragma once

#include <vector>

#include "core/version.hpp"

namespace cudaenv {

struct Release {
  Version label;   ///< 12.4.1
  Version nvcc;    ///< 12.4.131; empty if not known
  Version cudart;  ///< likewise
};

/// Whether the third field is a build, as in nvcc's 12.4.131, and not an update, as in 12.4.1.
inline bool is_build_number(const Version& version) {
  return version[2] > 9;
}

/// The releases that this build of cudaenv knows, oldest first.
const std::vector<Release>& known_releases();

}  // namespace cudaenv
