#include <fcntl.h>
#include <sys/stat.h>

#include <array>
#include <cerrno>
#include <filesystem>

#include "platform/descriptor_posix.hpp"
#include "platform/files.hpp"
#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

namespace fs = std::filesystem;

void check(bool succeeded, std::string_view action, const std::string& path) {
  if (!succeeded) throw cannot(action, path);
}

void check(const std::error_code& error, std::string_view action, const std::string& path) {
  if (error) throw cannot(action, path, error.message());
}

Descriptor create(const std::string& path, FileMode mode) {
  return Descriptor(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                           mode == FileMode::program ? 0777 : 0666));
}

}  // namespace

void create_file(const std::string& path, std::string_view content, FileMode mode) {
  const Descriptor file = create(path, mode);
  check(file && write_all(file.get(), content), "write", path);
}

void replace_file(const std::string& path, std::string_view content) {
  const std::string draft = cat(path, ".", std::to_string(::getpid()), ".tmp");
  ::unlink(draft.c_str());
  const Descriptor file = create(draft, FileMode::data);
  struct stat old{};
  if (file && ::lstat(path.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    ::fchmod(file.get(), old.st_mode & 0777U);
  }
  if (file && write_all(file.get(), content) && ::fsync(file.get()) == 0 &&
      ::rename(draft.c_str(), path.c_str()) == 0) {
    return;
  }
  const std::error_code error(errno, std::generic_category());
  ::unlink(draft.c_str());
  check(error, "write", path);
}

void create_directories(const std::string& path) {
  std::error_code error;
  fs::create_directories(path, error);
  check(error, "create", path);
}

void create_link(const std::string& path, const std::string& target) {
  check(::symlink(target.c_str(), path.c_str()) == 0, "create the link", path);
}

void create_twin(const std::string& path, const std::string& original) {
  if (::link(original.c_str(), path.c_str()) == 0) return;
  std::error_code error;
  fs::copy_file(original, path, error);
  if (!error) fs::last_write_time(path, fs::last_write_time(original), error);
  check(error, "create", path);
}

void set_modified(const std::string& path, std::int64_t unix_seconds) {
  const std::array<timespec, 2> times{{{unix_seconds, 0}, {unix_seconds, 0}}};
  check(::utimensat(AT_FDCWD, path.c_str(), times.data(), 0) == 0, "set the time of", path);
}

void rename_path(const std::string& from, const std::string& to) {
  check(::rename(from.c_str(), to.c_str()) == 0, "write", to);
}

void remove_tree(const std::string& path) {
  std::error_code error;
  fs::remove_all(path, error);
  if (error == std::errc::permission_denied && fs::is_directory(fs::symlink_status(path))) {
    // An archive that was unpacked only in part may have left read-only directories.
    make_writable(path);
    for (const auto& name : list_directory(path)) remove_tree(join_path(path, name));
    fs::remove(path, error);
  }
  check(error, "remove", path);
}

void make_writable(const std::string& path) {
  struct stat info{};
  check(::stat(path.c_str(), &info) == 0, "read", path);
  const mode_t mode = (info.st_mode & (S_ISDIR(info.st_mode) ? 02777U : 0777U)) |
                      (S_ISDIR(info.st_mode) ? 0700U : 0600U);
  check(mode == (info.st_mode & 07777U) || ::chmod(path.c_str(), mode) == 0, "change", path);
}

void flush_file_system(const std::string& path) {
  const Descriptor directory(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  check(directory && ::syncfs(directory.get()) == 0, "write", path);
}

std::uint64_t free_space(const std::string& path) {
  std::error_code error;
  const fs::space_info space = fs::space(path, error);
  return error && parent_of(path) != path ? free_space(parent_of(path)) : space.available;
}

ScratchDirectory::ScratchDirectory() : path_(fs::temp_directory_path() / "cudaenv-XXXXXX") {
  check(::mkdtemp(path_.data()) != nullptr, "create", path_);
}

ScratchDirectory::~ScratchDirectory() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool can_write_in(const std::string& path) {
  if (::access(path.c_str(), W_OK | X_OK) == 0) return true;
  return errno == ENOENT && parent_of(path) != path && can_write_in(parent_of(path));
}

}  // namespace cudaenv
