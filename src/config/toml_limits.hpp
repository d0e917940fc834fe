#pragma once

#include <string>
#include <string_view>

namespace cudaenv {

/// Throws, naming `path` and the line, for a key of more than 32 parts or 1,000 bytes, for nesting
/// deeper than 32, and for more than 10,000 tables. toml++ recurses over each part of a key, and
/// takes quadratic time over tables.
void check_toml_limits(std::string_view text, const std::string& path, const std::string& hint);

}  // namespace cudaenv
