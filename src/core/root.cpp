#include "core/root.hpp"

namespace cudaenv {

std::optional<ShimPlace> shim_place(std::string_view path) {
  if (!is_absolute(path)) return std::nullopt;
  const std::string tool = program_name(path);
  const std::string directory = parent_of(path);
  const std::string above = parent_of(directory);
  if (base_name(directory) == "shims") return ShimPlace{{above}, "", tool};
  const std::string homes = parent_of(above);
  if (base_name(directory) != "bin" || base_name(homes) != "versions") return std::nullopt;
  return ShimPlace{{parent_of(homes)}, std::string(base_name(above)), tool};
}

}  // namespace cudaenv
