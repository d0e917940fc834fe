// PowerShell 5.1 and later.
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render_pwsh(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) {
    code += cat("${env:", name, "} = ", value ? quote_pwsh(*value) : "$null", ";\n");
  }
  return code;
}

}  // namespace

const Dialect pwsh_dialect{"pwsh", render_pwsh};

}  // namespace cudaenv
