// A batch file for cmd.exe, with delayed expansion off as it is by default.
#include "platform/error.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string assignment(const std::string& name, const std::string& value) {
  if (contains_any(value, "\r\n")) {
    throw Error(cat("a batch file cannot hold the line break in ", name));
  }
  // A quote in the value ends the quoting until the next one, and there carets must do instead.
  std::string escaped;
  bool quoted = true;
  for (const char c : value) {
    if (c == '"') quoted = !quoted;
    if (c == '%') escaped += '%';
    if (!quoted && contains("^&|<>()", c)) escaped += '^';
    escaped += c;
  }
  return cat("@set \"", name, "=", escaped, "\"\r\n");
}

std::string render_cmd(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) code += assignment(name, value.value_or(""));
  if (std::ranges::all_of(code, [](char c) { return static_cast<unsigned char>(c) < 0x80; })) {
    return code;
  }
  // cmd reads a batch file in the console's code page, so that is UTF-8 for the while.
  return cat(
      "@for /f \"tokens=2 delims=:.\" %%p in ('chcp') do @set \"CUDAENV_PAGE=%%p\"\r\n"
      "@chcp 65001 >nul\r\n",
      code, "@chcp %CUDAENV_PAGE% >nul\r\n@set \"CUDAENV_PAGE=\"\r\n");
}

}  // namespace

const Dialect cmd_dialect{"cmd", render_cmd};

}  // namespace cudaenv
