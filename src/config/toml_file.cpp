#include "config/toml_file.hpp"

#include <sstream>

#include "config/toml_limits.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"

namespace cudaenv {

std::optional<std::string> read_toml_text(const std::string& path) {
  return read_file(path, 1U << 20U);
}

toml::table parse_toml(std::string_view text, const std::optional<Format>& format,
                       const std::string& path, const std::string& hint) {
  if (text.find('\0') != std::string_view::npos) {
    throw Error(cat(path, " is not UTF-8 text; it may have been saved as UTF-16"),
                "save it as UTF-8");
  }
  check_toml_limits(text, path, hint);
  try {
    toml::table table = toml::parse(text);
    if (const toml::node* found = table.get("format"); found != nullptr && format) {
      if (!found->is_integer()) {
        throw Error(cat(place_in(path, found->source()), ": `format` must be a whole number"),
                    hint);
      }
      check_format(*format, found->value_or(std::int64_t{0}), path);
    }
    return table;
  } catch (const toml::parse_error& error) {
    throw Error(cat(place_in(path, error.source()), ": ", error.description()), hint);
  }
}

std::string toml_string(std::string_view text) {
  std::ostringstream stream;
  stream << toml::toml_formatter(toml::value<std::string>(text),
                                 toml::format_flags::allow_unicode_strings);
  return stream.str();
}

std::string place_in(std::string_view path, const toml::source_region& region) {
  return cat(path, ", line ", std::to_string(region.begin.line));
}

}  // namespace cudaenv
