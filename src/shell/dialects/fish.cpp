#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render_fish(const Changes& changes) {
  std::string code;
  for (const auto& [name, value] : changes) {
    // Erasing a variable that is not set would leave a failure in $status.
    code += value ? cat("set -gx ", name, " ", quote_fish(*value), ";\n")
                  : cat("set -eg ", name, "; or true;\n");
  }
  return code;
}

}  // namespace

const Dialect fish_dialect{"fish", render_fish};

}  // namespace cudaenv
