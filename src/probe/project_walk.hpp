#pragma once

#include <functional>
#include <string>
#include <vector>

#include "platform/files.hpp"

namespace cudaenv {

/// Returns whether to go on below `directory`. It may take entries out, to leave them unvisited.
using DirectoryVisitor =
    std::function<bool(const std::string& directory, std::vector<DirectoryEntry>& entries)>;

/// Visits a project's directories, nearest first: eight levels, 5,000 names and a quarter of a
/// second at most. It leaves out links, hidden directories, environments, subprojects with a pin of
/// their own, and the build directories of CMake and Meson.
void walk_project(const std::string& project, const DirectoryVisitor& visit);

inline bool holds_name(const std::vector<DirectoryEntry>& entries, std::string_view name) {
  return std::ranges::find(entries, name, &DirectoryEntry::name) != entries.end();
}

}  // namespace cudaenv
