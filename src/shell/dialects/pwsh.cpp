// PowerShell 5.1 and later.
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) {
    code += cat("${env:", name, "} = ", value ? quote_pwsh(*value) : "$null", ";\n");
  }
  return code;
}

}  // namespace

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

const Dialect pwsh_dialect{"pwsh", render};

}  // namespace cudaenv
