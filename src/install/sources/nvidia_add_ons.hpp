#pragma once

#include "install/source.hpp"

namespace cudaenv {

/// NVIDIA's newest cuDNN or NCCL that fits, or the one that a lock has fixed. Throws NotFound.
AddOnRecipe nvidia_add_on(const InstallContext& install, const AddOnQuery& query);

}  // namespace cudaenv
