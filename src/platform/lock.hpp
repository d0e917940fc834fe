#pragma once

#include <memory>
#include <optional>
#include <string>

namespace cudaenv {

/// An exclusive lock held by the kernel, so it ends with its process however that ends.
class FileLock {
 public:
  /// Creates the file if needed. Never waits: nothing if another process holds the lock.
  static std::optional<FileLock> acquire(const std::string& path);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace cudaenv
