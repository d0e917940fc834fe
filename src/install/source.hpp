#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "install/plan.hpp"
#include "install/site.hpp"

namespace cudaenv {

/// What is to be planned.
struct Order {
  Version release;  ///< a prefix, a release or nvcc's version; empty for the newest
  Parts parts;
  std::string platform;
  /// Components whose versions must stay as they are: those of a lock, or of the toolkit that
  /// grows.
  Components fixed{};
  bool is_exact = false;  ///< `fixed` is all that is wanted
};

/// Where toolkits come from.
struct Source {
  std::string_view name;
  /// Oldest first.
  std::vector<Version> (*releases)(const Site& site, const std::string& platform);
  /// Downloads nothing but lists. Throws NotFound if no release fits.
  Plan (*plan)(const Site& site, const Order& order);
  /// Every part of the catalogue that the newest fitting release offers.
  Plan (*offer)(const Site& site, const Order& order);
  /// The bytes of a component that need not be downloaded.
  std::uint64_t (*cached)(const Site& site, const Component& component);
  /// Makes the toolkit in the new directory `toolkit`. `base`, if not empty, is a toolkit that is
  /// made of `present`, all of which are in the plan.
  void (*build)(const Site& site, const Plan& plan, const std::string& toolkit,
                const std::string& base, const Components& present);
};

/// Throws if there is none of this name.
const Source& source_named(std::string_view name);

extern const Source conda_source;
extern const Source nvidia_source;

}  // namespace cudaenv
