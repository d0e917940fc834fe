#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

namespace cudaenv {

enum class Wait : std::uint8_t { no, yes };

/// An exclusive lock held by the kernel, so it ends with its process however that ends.
class FileLock {
 public:
  /// Creates the file if needed. Nothing if another process holds the lock and `wait` is `no`.
  static std::optional<FileLock> acquire(const std::string& path, Wait wait);

 private:
  std::shared_ptr<void> handle_;
};

}  // namespace cudaenv
