#pragma once

#include "install/install_context.hpp"
#include "install/recipe.hpp"

namespace cudaenv {

/// NVIDIA's newest cuDNN that starts with `wanted` and works with the recipe's toolkit, or the one
/// that a lock has fixed. Throws NotFound.
Component find_cudnn(const InstallContext& install, const Recipe& recipe, const Version& wanted,
                     const Component* fixed);

}  // namespace cudaenv
