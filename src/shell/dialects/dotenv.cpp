// `.env` files. Their readers agree only on bare values and on single quotes around one line, so
// any other value is refused rather than written in a way that some of them would expand.
#include "platform/error.hpp"
#include "platform/quoting.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string quoted(const std::string& name, const std::string& value) {
  const auto holds = [&](const char* any) { return contains_any(value, any); };
  if (value.empty() || pasteable(value) == value) return value;
  if (!holds("\r\n") && !contains(value, "${") && !contains(value, "\\\\") &&
      !value.ends_with('\\')) {
    if (!holds("'")) return cat("'", value, "'");
    if (!holds("\"$`\\")) return cat("\"", value, "\"");
  }
  throw Error(
      cat("no quoting keeps the value of ", name, " as text for every reader of `.env` files"),
      "use `--format json` or `--format sh`");
}

std::string render_dotenv(const Changes& changes) {
  std::string text;
  for (const auto& [name, value] : changes) {
    text += cat(name, "=", quoted(name, value.value_or("")), "\n");
  }
  return text;
}

}  // namespace

const Dialect dotenv_dialect{"dotenv", render_dotenv};

}  // namespace cudaenv
