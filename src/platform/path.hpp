#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "platform/text.hpp"

// Paths are UTF-8 strings, and nothing here touches the disk. std::filesystem would bring the
// locale machinery into the shim, whose start-up would pay for it.
namespace cudaenv {

inline constexpr char list_separator = ':';

std::string join_path(std::string_view directory, std::string_view relative);

template <typename... More>
std::string join_path(std::string_view directory, std::string_view first, std::string_view second,
                      const More&... more) {
  return join_path(join_path(directory, first), second, more...);
}

/// The parent of the top directory is itself.
std::string parent_of(std::string_view path);
std::string_view base_name(std::string_view path);
bool is_absolute(std::string_view path);
bool has_directory(std::string_view path);

/// Without `.`, `..` and doubled or trailing separators. Links are not followed.
std::string normalize(std::string_view path);
std::string absolute(std::string_view path, std::string_view directory);

/// The part of `path` below `directory`, empty if they are the same. Both must be normalized.
std::optional<std::string_view> below(std::string_view directory, std::string_view path);

/// The entries of a variable such as PATH, empty ones included.
inline Strings split_list(std::string_view list) {
  return split(list, list_separator);
}

inline std::string join_list(const Strings& entries) {
  return join(entries, std::string_view(&list_separator, 1));
}

}  // namespace cudaenv
