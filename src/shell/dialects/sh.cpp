// POSIX sh, bash and zsh.
#include "platform/quoting.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render_sh(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) {
    if (on_windows && value && name == "PATH") {
      // MSYS2 converts PATH between programs, but not in text. If cygpath fails, PATH stays.
      code += cat("_cudaenv_path=$(cygpath -up ", quote_sh(*value),
                  ") && export PATH=\"$_cudaenv_path\";\n");
      continue;
    }
    code += value ? cat("export ", name, "=", quote_sh(*value), ";\n") : cat("unset ", name, ";\n");
  }
  return code;
}

}  // namespace

const Dialect sh_dialect{"sh", render_sh};

}  // namespace cudaenv
