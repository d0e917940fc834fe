#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "platform/text.hpp"

// The allow-list of components. NVIDIA's manifests also hold the driver, copies of its library and
// system services, and that set keeps growing, so nothing is installed that is not named here.
namespace cudaenv {

/// Each holds the ones before it.
enum class Profile : std::uint8_t { minimal, standard, full, on_request };

std::string_view profile_name(Profile profile);
/// Throws unless `name` is `minimal`, `default` or `full`.
Profile parse_profile(std::string_view name);

struct CatalogueItem {
  std::string_view name;  ///< as NVIDIA's manifests spell it
  Profile profile;
  /// conda-forge's packages for it. Empty if it has none, or if they come with another item.
  std::string_view conda_packages{};
  /// NVIDIA's archive that holds its files, in a release that has none of its own.
  std::string_view part_of{};
};

std::span<const CatalogueItem> catalogue();

/// By its exact name; null for anything that must not be installed.
const CatalogueItem* catalogue_item(std::string_view name);

/// By a name as people type it, such as `cublas` or `cuda-gdb`. Throws, with a suggestion.
const CatalogueItem& find_catalogue_item(std::string_view typed);

}  // namespace cudaenv
