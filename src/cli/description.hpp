#pragma once

#include <string>

#include "cli/app.hpp"
#include "config/json_text.hpp"

namespace cudaenv {

/// The JSON object of `version` and `versions`. `entry` is null for a `system` that is unknown.
std::string describe_as_json(const std::string& name, const Entry* entry, const Index& index,
                             const std::string& set_by, const JsonFields& more = {});

}  // namespace cudaenv
