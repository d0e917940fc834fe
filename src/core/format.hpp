#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "platform/error.hpp"

// The format versions of the files that cudaenv owns.
namespace cudaenv {

/// The one version that this release reads and writes.
inline constexpr int current_format = 1;

class LaterFormat : public Error {
  using Error::Error;
};

/// Throws LaterFormat if `format` comes from a later release, so that the file at `path` is left as
/// it is.
void check_format(std::int64_t format, std::string_view path);

/// `body` under a first line of the form `cudaenv-KIND 1`.
std::string with_header(std::string_view kind, std::string_view body);

/// What follows that line. Nothing if the line is missing; throws for a later format.
std::optional<std::string_view> after_header(std::string_view kind, std::string_view content,
                                             std::string_view path);

/// The body of a small file that holds one value. Nothing if it is missing or damaged.
std::optional<std::string> read_value_file(std::string_view kind, const std::string& path);

}  // namespace cudaenv
