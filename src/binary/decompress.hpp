#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace cudaenv {

enum class Compression : std::uint8_t { lz4, zstd };

/// Up to `most` bytes of what `packed` holds; that may be only the start of the packed data.
/// Nothing in a build without the libraries. Throws Damaged.
std::optional<std::string> decompress(Compression method, std::string_view packed, size_t most);

}  // namespace cudaenv
