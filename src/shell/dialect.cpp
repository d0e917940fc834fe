#include "shell/dialect.hpp"

#include <array>

#include "platform/error.hpp"

namespace cudaenv {

std::span<const Dialect* const> dialects() {
  static constexpr std::array table{&sh_dialect,     &fish_dialect,  &pwsh_dialect,
                                    &cmd_dialect,    &json_dialect,  &dotenv_dialect,
                                    &github_dialect, &matlab_dialect};
  return table;
}

const Dialect& dialect_named(std::string_view name) {
  Strings names;
  for (const Dialect* dialect : dialects()) {
    if (dialect->name == name) return *dialect;
    names.emplace_back(dialect->name);
  }
  throw Error(cat("there is no format `", name, "`"), cat("the formats are ", join(names, ", ")));
}

}  // namespace cudaenv
