#include "platform/files.hpp"

#include "platform/error.hpp"
#include "platform/path.hpp"

namespace cudaenv {

bool exists(const std::string& path) {
  return file_status(path).has_value();
}

bool is_directory(const std::string& path) {
  const auto status = file_status(path);
  return status && status->type == FileType::directory;
}

bool is_program(const std::string& path) {
  const auto status = file_status(path);
  return status && status->type == FileType::regular && status->executable;
}

bool is_world_writable(const std::string& path) {
  const auto status = file_status(path);
  return status && status->world_writable;
}

bool same_file(const std::string& a, const std::string& b) {
  const auto first = file_status(a);
  const auto second = first ? file_status(b) : std::nullopt;
  return first && second && first->device == second->device && first->inode == second->inode;
}

std::string resolved(const std::string& path) {
  return real_path(path).value_or(path);
}

std::string stamp_of(const Strings& paths) {
  std::string facts;
  for (const auto& path : paths) {
    const FileStatus status = file_status(path).value_or(FileStatus{});
    facts += cat(std::to_string(status.size), " ", std::to_string(status.modified_ns), " ");
  }
  return digest(facts);
}

std::string read_or_empty(const std::string& path) {
  constexpr std::uint64_t limit = 16U << 20U;
  try {
    return read_file(path, limit).value_or("");
  } catch (const Error&) {
    return {};
  }
}

std::optional<std::string> search_file(const std::string& path, std::string_view marker,
                                       size_t length) {
  constexpr size_t step = 100'000;
  for (std::uint64_t offset = 0;; offset += step) {
    const std::string window = read_part(path, offset, step + marker.size() + length);
    const size_t at = window.find(marker);
    if (at < step) return window.substr(at + marker.size(), length);
    if (window.size() <= step) return std::nullopt;
  }
}

std::uint64_t tree_size(const std::string& path) {
  const auto status = file_status(path, Links::keep);
  if (!status || status->type != FileType::directory) return status ? status->size : 0;
  std::uint64_t size = 0;
  for (const auto& name : list_directory(path)) size += tree_size(join_path(path, name));
  return size;
}

Strings glob(const std::string& directory, std::string_view pattern) {
  Strings found{directory};
  for (const auto& part : words(pattern, "/")) {
    Strings deeper;
    for (const auto& parent : found) {
      if (!contains(part, "*")) {
        deeper.push_back(join_path(parent, part));
        continue;
      }
      for (const auto& name : list_directory(parent)) {
        if (!name.starts_with('.') && matches(part, name)) {
          deeper.push_back(join_path(parent, name));
        }
      }
    }
    found = std::move(deeper);
  }
  std::erase_if(found, [](const std::string& path) { return !exists(path); });
  return found;
}

void add_places(Strings& places, const std::string& directory, std::string_view patterns) {
  if (!is_absolute(directory)) return;
  for (const auto& pattern : words(patterns)) {
    for (const auto& place : glob(directory, pattern)) places.push_back(normalize(place));
  }
}

Error cannot(std::string_view action, std::string_view path, std::string_view cause) {
  return Error(cat("cannot ", action, " ", path, ": ", cause));
}

}  // namespace cudaenv
