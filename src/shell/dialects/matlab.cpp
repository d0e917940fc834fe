// Lines for MATLAB's startup.m. MATLAB puts its own directories on PATH and LD_LIBRARY_PATH before
// it reads that file, so lists are extended and not replaced.
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

/// A root holds no control character, and nothing else is written.
std::string literal(std::string_view text) {
  return cat("'", replace_all(text, "'", "''"), "'");
}

std::string render_matlab(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) {
    std::string expression = literal(value.value_or(""));
    if (is_list_variable(name)) {
      expression =
          cat("regexprep([", expression, " pathsep getenv('", name, "')], [pathsep '$'], '')");
    }
    code += cat("setenv('", name, "', ", expression, ");\n");
  }
  return code;
}

}  // namespace

const Dialect matlab_dialect{"matlab", render_matlab, true};

}  // namespace cudaenv
