#include "install/announcement.hpp"

#include "core/log.hpp"
#include "install/source.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// Unpacked, NVIDIA's archives are two to four times their size.
constexpr std::uint64_t expansion = 3;

}  // namespace

void announce(const Site& site, const Decision& decision) {
  const Plan& plan = decision.plan;
  const Components missing =
      without(plan.components, taken_over(decision.earlier ? &*decision.earlier : nullptr, plan));
  std::uint64_t download = 0;
  for (const auto& each : missing) {
    download += each.size - std::min(each.size, source_named(plan.source).cached(site, each));
  }
  const std::uint64_t needed = download + (total_size(missing) * expansion);
  log::info(cat(
      "CUDA ", plan.release.str(), " from ", plan.source, ": ", std::to_string(missing.size()),
      missing.size() == 1 ? " component, " : " components, ",
      needed == 0
          ? "of a size that the server does not give"
          : cat(format_size(download), " to download, about ", format_size(needed), " of disk")));
  const std::uint64_t available = free_space(site.context.root.toolkits());
  if (needed > available && plan.platform == site.platform()) {
    throw Error(
        cat("not enough free space in ", site.context.root.path, ": about ", format_size(needed),
            " is needed and ", format_size(available), " is free"),
        "run `cudaenv cache clean`, use `--profile minimal`, or set CUDAENV_ROOT to a larger disk");
  }
}

}  // namespace cudaenv
