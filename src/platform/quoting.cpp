#include "platform/quoting.hpp"

#include "platform/text.hpp"

namespace cudaenv {

std::string quote_sh(std::string_view text) {
  return cat("'", replace_all(text, "'", "'\\''"), "'");
}

std::string quote_fish(std::string_view text) {
  return cat("'", replace_all(replace_all(text, "\\", "\\\\"), "'", "\\'"), "'");
}

std::string quote_pwsh(std::string_view text) {
  if (std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; })) {
    return cat("'", replace_all(text, "'", "''"), "'");
  }
  // PowerShell decodes a program's output by the console's code page, splits it into lines, and
  // takes curly quotes for quotes. Numbers come through all of that.
  Strings bytes;
  for (const char c : text) bytes.push_back(std::to_string(static_cast<unsigned char>(c)));
  return cat("([Text.Encoding]::UTF8.GetString([byte[]](", join(bytes, ","), ")))");
}

std::string pasteable(std::string_view text) {
  return is_word(text, "/._-+:=,@") ? std::string(text) : quote_sh(text);
}

}  // namespace cudaenv
