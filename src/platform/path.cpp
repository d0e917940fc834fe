#include "platform/path.hpp"

namespace cudaenv {

std::string join_path(std::string_view directory, std::string_view relative) {
  if (relative.empty()) return std::string(directory);
  if (directory.empty() || directory.ends_with('/')) return cat(directory, relative);
  return cat(directory, "/", relative);
}

std::string parent_of(std::string_view path) {
  const size_t slash = path.rfind('/');
  if (slash == std::string_view::npos) return {};
  return std::string(path.substr(0, std::max<size_t>(slash, 1)));
}

std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

bool is_absolute(std::string_view path) {
  return path.starts_with('/');
}

bool has_directory(std::string_view path) {
  return contains(path, "/");
}

std::string normalize(std::string_view path) {
  if (!contains(path, "//") && !contains(path, "./") && !path.ends_with('/') &&
      !path.ends_with('.')) {
    return std::string(path);
  }
  Strings kept;
  for (auto& part : words(path, "/")) {
    if (part == ".") continue;
    if (part == ".." && !kept.empty() && kept.back() != "..") {
      kept.pop_back();
    } else if (part != ".." || !is_absolute(path)) {
      kept.push_back(std::move(part));
    }
  }
  if (is_absolute(path)) return cat("/", join(kept, "/"));
  return kept.empty() ? "." : join(kept, "/");
}

std::string absolute(std::string_view path, std::string_view directory) {
  return is_absolute(path) ? normalize(path) : normalize(join_path(directory, path));
}

std::optional<std::string_view> below(std::string_view directory, std::string_view path) {
  if (directory.empty() || !path.starts_with(directory)) return std::nullopt;
  path.remove_prefix(directory.size());
  if (path.empty() || directory.ends_with('/')) return path;
  if (path.front() != '/') return std::nullopt;
  return path.substr(1);
}

}  // namespace cudaenv
