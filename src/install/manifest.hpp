#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "install/install_context.hpp"
#include "install/recipe.hpp"

// NVIDIA's lists of redistributable archives. `product` is `cuda` or `cudnn`.
namespace cudaenv {

/// The releases in the mirror's listing, oldest first. None if it has no listing.
std::vector<Version> listed_releases(const InstallContext& install, std::string_view product);

/// The components of one release that are in the catalogue and exist for `platform`. Where one has
/// a variant for each major of CUDA, `cuda_major` picks it.
Components manifest_components(const InstallContext& install, std::string_view product,
                               const Version& release, const std::string& platform, int cuda_major);

}  // namespace cudaenv
