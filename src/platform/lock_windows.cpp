#include "platform/files.hpp"
#include "platform/lock.hpp"
#include "platform/win32_windows.hpp"

namespace cudaenv {

std::optional<FileLock> FileLock::acquire(const std::string& path) {
  auto file = std::make_shared<Handle>(open_file(path, GENERIC_READ | GENERIC_WRITE, OPEN_ALWAYS));
  if (!*file) throw cannot("write", path);
  OVERLAPPED start{};
  const DWORD flags = LOCKFILE_EXCLUSIVE_LOCK | LOCKFILE_FAIL_IMMEDIATELY;
  if (::LockFileEx(file->get(), flags, 0, 1, 0, &start) == 0) {
    if (::GetLastError() == ERROR_LOCK_VIOLATION) return std::nullopt;
    throw cannot("lock", path);
  }
  FileLock lock;
  lock.handle_ = std::move(file);
  return lock;
}

}  // namespace cudaenv
