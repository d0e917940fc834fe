#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/version.hpp"

namespace cudaenv {

/// X.Y from `#define NAME 12040` in a header.
std::optional<Version> header_version(const std::string& header, std::string_view name);

}  // namespace cudaenv
