#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "platform/error.hpp"
#include "platform/text.hpp"

// Looking at files. Changing them is in tree.hpp, which the shim does not link.
namespace cudaenv {

enum class FileType : std::uint8_t { regular, directory, link, other };
enum class Links : std::uint8_t { follow, keep };

struct FileStatus {
  FileType type = FileType::other;
  std::uint64_t size = 0;
  std::int64_t modified_ns = 0;
  std::uint64_t device = 0;
  std::uint64_t inode = 0;
  std::uint32_t owner = 0;
  bool executable = false;
  bool world_writable = false;
};

/// One system call. Nothing if the path cannot be reached.
std::optional<FileStatus> file_status(const std::string& path, Links links = Links::follow);

bool exists(const std::string& path);
bool is_directory(const std::string& path);
/// A regular file that can be run.
bool is_program(const std::string& path);
bool is_world_writable(const std::string& path);
bool same_file(const std::string& a, const std::string& b);

/// Changes whenever the size or the time of one of the paths does.
std::string stamp_of(const Strings& paths);

/// Nothing if the file does not exist. Throws if it is unreadable, not a regular file or longer
/// than `limit` bytes. Never blocks on a FIFO.
std::optional<std::string> read_file(const std::string& path, std::uint64_t limit);

/// For other programs' files, where one that cannot be read says as little as an empty one.
std::string read_or_empty(const std::string& path);

/// Up to `length` bytes of a file of any size; none if it cannot be read.
std::string read_part(const std::string& path, std::uint64_t offset, size_t length);

inline std::string read_start(const std::string& path, size_t length) {
  return read_part(path, 0, length);
}

/// Up to `length` bytes that follow the first `marker`, in a file of any size.
std::optional<std::string> search_file(const std::string& path, std::string_view marker,
                                       size_t length);

std::optional<std::string> read_link(const std::string& path);
std::optional<std::string> real_path(const std::string& path);
/// The same, or `path` itself if it leads nowhere.
std::string resolved(const std::string& path);

/// Sorted names. None if the directory cannot be read.
Strings list_directory(const std::string& path);

/// The bytes in all the files at and below `path`. Follows no link.
std::uint64_t tree_size(const std::string& path);

/// The existing paths below `directory` that fit `pattern`, in which `*` matches within one name
/// and passes over hidden ones. `directory` is taken literally.
Strings glob(const std::string& directory, std::string_view pattern);

/// Appends what `glob` finds for each of the patterns, which spaces separate. Does nothing unless
/// `directory` is absolute.
void add_places(Strings& places, const std::string& directory, std::string_view patterns);

/// The system's words for the last failed call.
std::string last_error();

/// Such as `cannot read PATH: CAUSE`.
Error cannot(std::string_view action, std::string_view path, std::string_view cause = last_error());

}  // namespace cudaenv
