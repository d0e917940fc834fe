#pragma once

#include <string>

#include "install/install_context.hpp"
#include "install/recipe.hpp"

namespace cudaenv {

/// Downloads, verifies and unpacks several components at once, each under `scratch`. Returns their
/// trees in the same order. The first failure stops the others.
Strings fetch_and_unpack(const InstallContext& install, const Components& components,
                         const std::string& scratch);

}  // namespace cudaenv
