// What a step of GitHub Actions appends to $GITHUB_ENV, which cannot unset a variable.
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render_github(const Changes& changes) {
  std::string text;
  for (const auto& change : changes) {
    const std::string value = change.value.value_or("");
    if (!contains_any(value, "\r\n")) {
      text += cat(change.name, "=", value, "\n");
      continue;
    }
    std::string delimiter = "CUDAENV_END";
    while (contains(value, delimiter)) delimiter += '_';
    text += cat(change.name, "<<", delimiter, "\n", value, "\n", delimiter, "\n");
  }
  return text;
}

}  // namespace

const Dialect github_dialect{"github", render_github};

}  // namespace cudaenv
