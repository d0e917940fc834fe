#pragma once

#include <cstdint>
#include <string>

#include "install/download.hpp"
#include "install/plan.hpp"

// Verified downloads, kept under their checksums. The caller holds the installation lock.
namespace cudaenv {

/// The path of the component's file, with its checksum verified just now. Downloads what is
/// missing.
std::string fetch_verified(const Site& site, const Component& component,
                           const DownloadWatcher& watcher);

/// How much of the component the cache holds.
std::uint64_t cached_bytes(const Site& site, const Component& component);

}  // namespace cudaenv
