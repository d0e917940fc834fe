#pragma once

#include <optional>
#include <vector>

#include "install/installer.hpp"

namespace cudaenv {

/// All that has to be fetched for a selection.
struct Needs {
  std::optional<Decision> toolkit{};
  std::vector<AddOnRecipe> add_ons{};
  Version gcc{};  ///< the newest that will do

  [[nodiscard]] bool empty() const { return !toolkit && add_ons.empty() && gcc.empty(); }
  /// Such as `CUDA 12.4.1` and `gcc 13`.
  [[nodiscard]] Strings names() const;
};

/// Says what will be downloaded. Throws if it cannot fit on the disk.
void announce(const InstallContext& install, const Needs& needs);

/// Fetches them side by side, and puts none in place before all are whole. Returns the toolkit's
/// directory, if there is one.
std::string fetch_all(const InstallContext& install, const Needs& needs);

}  // namespace cudaenv
