#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "platform/descriptor_posix.hpp"
#include "platform/files.hpp"
#include "platform/lock.hpp"

namespace cudaenv {

std::optional<FileLock> FileLock::acquire(const std::string& path) {
  auto file =
      std::make_shared<Descriptor>(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!*file) throw cannot("write", path);
  while (::flock(file->get(), LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    if (errno != EINTR) throw cannot("lock", path);
  }
  FileLock lock;
  lock.handle_ = std::move(file);
  return lock;
}

}  // namespace cudaenv
