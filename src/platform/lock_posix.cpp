#include <fcntl.h>
#include <sys/file.h>

#include <cerrno>

#include "platform/descriptor_posix.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/lock.hpp"

namespace cudaenv {

std::optional<FileLock> FileLock::acquire(const std::string& path, Wait wait) {
  auto file =
      std::make_shared<Descriptor>(::open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  if (!*file) throw Error(cat("cannot write ", path, ": ", last_error()));
  while (::flock(file->get(), wait == Wait::yes ? LOCK_EX : LOCK_EX | LOCK_NB) != 0) {
    if (errno == EWOULDBLOCK) return std::nullopt;
    if (errno != EINTR) throw Error(cat("cannot lock ", path, ": ", last_error()));
  }
  FileLock lock;
  lock.handle_ = std::move(file);
  return lock;
}

}  // namespace cudaenv
