#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "install/install_context.hpp"
#include "install/recipe.hpp"

// NVIDIA's lists of redistributable archives. `product` is `cuda`, `cudnn` or `nccl`.
namespace cudaenv {

/// The labels in the mirror's listing, such as `12.4.1` or `2.32.6-cuda12.9`, oldest first. None if
/// it has no listing.
Strings listed_labels(const InstallContext& install, std::string_view product);

/// The components of one release that are in the catalogue and exist for `platform`. Where one has
/// a variant for each major of CUDA, `cuda_major` picks it.
Components manifest_components(const InstallContext& install, std::string_view product,
                               std::string_view label, const std::string& platform, int cuda_major);

}  // namespace cudaenv
