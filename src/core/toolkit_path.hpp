#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/index.hpp"

namespace cudaenv {

/// A directory that holds one toolkit's files and nothing else.
struct ToolkitPath {
  std::string root;              ///< the toolkit or home that it lies in, as the path spells it
  std::string counterpart;       ///< the same directory in a home, relative to the home
  std::string home{};            ///< the name, if `root` is a home
  const Entry* entry = nullptr;  ///< null for a toolkit that is not in the index
};

/// How much of the disk may be consulted. A shim looks only where a path's name gives it cause to,
/// so that a long PATH or CPATH costs it no system calls.
enum class Look : std::uint8_t { nowhere, where_likely, everywhere };

/// Where a home keeps what a toolkit keeps in `relative`.
std::optional<std::string> counterpart_of(std::string_view relative);

/// Nothing for a directory that is not CUDA's, or that CUDA shares with other software.
std::optional<ToolkitPath> toolkit_path(std::string_view path, const Index& index, Look look);

}  // namespace cudaenv
