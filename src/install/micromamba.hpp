#pragma once

#include <optional>
#include <string>

#include "install/install_context.hpp"
#include "install/recipe.hpp"

// The conda client for a machine that has none: one release of micromamba, from its makers.
namespace cudaenv {

/// Throws if its makers build none for this machine.
Component micromamba_download(const InstallContext& install);

/// Its path, if it is in the cache.
std::optional<std::string> fetched_micromamba(const InstallContext& install);

/// Its path, with its checksum verified just now.
std::string fetch_micromamba(const InstallContext& install);

}  // namespace cudaenv
