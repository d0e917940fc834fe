#include "compat/releases.hpp"

#include <algorithm>

#include <toml++/toml.h>

#include "embedded/releases_toml.hpp"

namespace cudaenv {

const std::vector<Release>& known_releases() {
  static const std::vector<Release> releases = [] {
    std::vector<Release> found;
    const toml::table table = toml::parse(embedded::releases_toml);
    for (const auto& [label, nvcc] : *table["nvcc"].as_table()) {
      found.push_back({Version::parse(label.str()).value_or(Version{}),
                       Version::parse(nvcc.value_or(std::string_view())).value_or(Version{})});
    }
    std::ranges::sort(found, {}, &Release::label);
    return found;
  }();
  return releases;
}

}  // namespace cudaenv
