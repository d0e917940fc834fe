#include "install/announcement.hpp"

#include "core/log.hpp"
#include "install/source.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// Unpacked, NVIDIA's archives are two to four times their size.
constexpr std::uint64_t expansion = 3;

}  // namespace

void announce(const InstallContext& install, const Decision& decision) {
  const Recipe& recipe = decision.recipe;
  const Components missing = without(
      recipe.components, taken_over(decision.earlier ? &*decision.earlier : nullptr, recipe));
  std::uint64_t download = 0;
  for (const auto& each : missing) {
    download += each.size - std::min(each.size, source_named(recipe.source).cached(install, each));
  }
  const std::uint64_t needed = download + (total_size(missing) * expansion);
  log::info(cat(
      "CUDA ", recipe.release.str(), " from ", recipe.source, ": ", std::to_string(missing.size()),
      missing.size() == 1 ? " component, " : " components, ",
      needed == 0
          ? "of a size that the server does not give"
          : cat(format_size(download), " to download, about ", format_size(needed), " of disk")));
  const std::uint64_t available = free_space(install.context.root.toolkits());
  if (needed > available && recipe.platform == install.platform()) {
    throw Error(
        cat("not enough free space in ", install.context.root.path, ": about ", format_size(needed),
            " is needed and ", format_size(available), " is free"),
        "run `cudaenv cache clean`, use `--profile minimal`, or set CUDAENV_ROOT to a larger disk");
  }
}

}  // namespace cudaenv
