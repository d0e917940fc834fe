#pragma once

#include <string>

#include "core/environment.hpp"

namespace cudaenv::test {

inline Entry entry(const std::string& name, const Version& version,
                   Standing standing = Standing::discovered, const std::string& releases = "") {
  Entry made;
  made.name = name;
  made.version = version;
  made.releases = List::parse(releases);
  made.standing = standing;
  made.origin = "nvidia";
  made.toolkit = "/nowhere/kit-" + name;
  made.own_roots = List({made.toolkit});
  made.tools = List({made.toolkit + "/bin", "nvcc", "ptxas"});
  made.here = Availability{};
  return made;
}

inline Index sample_index() {
  return {.root = {"/nowhere/root"},
          .root_spellings = List({"/nowhere/alias"}),
          .entries = {entry("10.0", {10, 0, 130}), entry("12.4", {12, 4, 131})}};
}

/// What activating the toolkit of this name changes.
inline Changes changes_for(const Index& index, const char* name, const Variables& variables,
                           const Libraries& libraries) {
  return activate(resolve({{by_name(name), Selection::Source::pin}}, index),
                  {index.root, variables}, index, libraries);
}

}  // namespace cudaenv::test
