#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/text.hpp"

// Writing JSON without the library's header, which is slow to compile. Values are JSON text.
namespace cudaenv {

using JsonFields = std::vector<std::pair<std::string, std::string>>;

/// `null` for nothing. Throws if the text is not UTF-8, which JSON cannot hold.
std::string json_string(const std::optional<std::string>& text);
std::string json_object(const JsonFields& fields);
std::string json_array(const Strings& values);

}  // namespace cudaenv
