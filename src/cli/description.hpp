#pragma once

#include <string>

#include "config/json_writer.hpp"
#include "core/index.hpp"

namespace cudaenv {

/// The JSON fields of `version` and `versions`. `entry` is null for a `system` that is unknown.
Json::Fields describe(const std::string& name, const Entry* entry, const Index& index,
                      const std::string& set_by);

}  // namespace cudaenv
