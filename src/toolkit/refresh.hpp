#pragma once

#include <optional>

#include "core/context.hpp"
#include "core/index.hpp"
#include "platform/lock.hpp"
#include "toolkit/survey.hpp"

namespace cudaenv {

struct RefreshOptions {
  /// Empty for the usual places. Nothing if the settings are broken, so that it is not known.
  std::optional<Strings> search_path;
  /// `everything` also checks every file of every home, and mends what is wrong.
  Depth depth = Depth::changes;
  Wait wait = Wait::yes;
};

/// Discovers the toolkits and brings the homes, the shims and the index up to date. When nothing
/// has changed it takes no lock and writes nothing. On a read-only root, or when another process
/// holds the lock and `wait` is `no`, it gives the homes that are still true.
Index refresh(const Context& context, const RefreshOptions& options);

/// The index that `refresh` would give. Writes nothing, so some of its homes may not exist.
Index preview(const Context& context, const RefreshOptions& options);

/// The homes that are still true, without discovery and without writing.
Index known_homes(const Root& root);

/// Takes the root's lock and gives it an empty scratch directory.
std::optional<FileLock> lock_root(const Root& root, Wait wait);

}  // namespace cudaenv
