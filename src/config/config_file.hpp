#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Reading and editing `config.toml`, whatever its keys mean.
namespace cudaenv {

struct ConfigLine {
  std::string key;
  std::string value;  ///< an array is joined as PATH is
  std::string place;  ///< the file and the line
};

/// Nothing if there is no file. Throws, naming the line, if it is broken.
std::vector<ConfigLine> read_config(const std::string& path);

/// Sets one key, or removes it, and keeps every other line as it was written.
void edit_config(const std::string& path, std::string_view key,
                 const std::optional<std::string>& value);

}  // namespace cudaenv
