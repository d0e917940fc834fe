#pragma once

#include "probe/project_claims.hpp"

namespace cudaenv {

/// The line, among the files of the project in `directory`, that says which CUDA it is for,
/// narrowed by what the others say. Throws if none does, if two disagree, or if a file cannot be
/// read.
Claim project_claim(const std::string& directory);

/// Such as `Dockerfile, line 2`.
std::string place_of(const Claim& claim);

}  // namespace cudaenv
