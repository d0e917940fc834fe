#pragma once

#include <optional>
#include <string>

#include "cli/command.hpp"
#include "install/lock_file.hpp"

namespace cudaenv {

struct FoundLock {
  Lock lock;
  std::string path;
};

/// The lock beside the nearest pin, if `install` is to follow it for `asked`. Throws if the pin or
/// the flags contradict it.
std::optional<FoundLock> find_lock(App& app, const Arguments& arguments, const Selection& asked);

}  // namespace cudaenv
