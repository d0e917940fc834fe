#pragma once

#include <string>

#include "core/index.hpp"

namespace cudaenv::test {

inline Entry entry(const std::string& name, const Version& version,
                   Standing standing = Standing::discovered, const std::string& releases = "") {
  Entry made;
  made.name = name;
  made.version = version;
  made.releases = releases;
  made.standing = standing;
  made.origin = "nvidia";
  made.toolkit = "/nowhere/kit-" + name;
  made.own_roots = made.toolkit;
  made.tools = join_list({made.toolkit + "/bin", "nvcc", "ptxas"});
  return made;
}

inline Index sample_index() {
  return {.root = {"/nowhere/root"},
          .root_spellings = {"/nowhere/alias"},
          .entries = {entry("10.0", {10, 0, 130}), entry("12.4", {12, 4, 131})}};
}

}  // namespace cudaenv::test
