// JetPack: a classic tree with `targets/aarch64-linux`, on a machine that runs Linux for Tegra.
#include "platform/files.hpp"
#include "probe/driver.hpp"
#include "toolkit/classic.hpp"
#include "toolkit/layout.hpp"

namespace cudaenv {
namespace {

std::optional<Anatomy> recognize_jetson(const std::string& directory, const Context& context) {
  const std::string include = join_path(directory, "targets/aarch64-linux/include");
  if (!exists(include) || !is_jetson(context)) return std::nullopt;
  auto anatomy = recognize_classic(directory);
  if (anatomy) anatomy->include_directories.push_back(include);
  return anatomy;
}

}  // namespace

const Layout jetson_layout{
    .origin = "jetson",
    .recognize = recognize_jetson,
    .describe = describe_classic,
    .usual_places = [](const Context&) { return Strings{}; },  // the same as NVIDIA's
};

}  // namespace cudaenv
