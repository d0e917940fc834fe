#pragma once

#include "install/installer.hpp"

namespace cudaenv {

/// Says what will be downloaded. Throws if it cannot fit on the disk.
void announce(const InstallContext& install, const Decision& decision);

}  // namespace cudaenv
