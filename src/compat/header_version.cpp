#include "compat/header_version.hpp"

#include "platform/files.hpp"

namespace cudaenv {

std::optional<Version> header_version(const std::string& header, std::string_view name) {
  const Strings after = words(search_file(header, cat("#define ", name, " "), 20).value_or(""));
  const auto number = after.empty() ? std::nullopt : parse_number(after.front());
  if (!number || *number < 1000 || *number > 999'999) return std::nullopt;
  return Version{static_cast<int>(*number / 1000), static_cast<int>(*number % 1000 / 10)};
}

}  // namespace cudaenv
