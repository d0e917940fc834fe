#include "cli/commands/all.hpp"
#include "core/log.hpp"
#include "install/store.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

void list(const std::string& cache) {
  std::vector<Strings> rows;
  for (const char* pattern : {"downloads/*", "manifests", "conda"}) {
    for (const auto& path : glob(cache, pattern)) {
      rows.push_back({format_size(tree_size(path)), path});
    }
  }
  print_lines(align(rows));
}

int run(App& app, const Arguments& arguments) {
  const std::string action = arguments.operand(0).value_or("list");
  const std::string cache = app.root().cache();
  if (action == "list") {
    list(cache);
    return 0;
  }
  if (action != "clean") {
    throw usage_error(command_named("cache"), cat("there is no action `", action, "`"));
  }
  const FileLock turn = lock_store(app.root());
  std::uint64_t size = 0;
  // The cache may be a link to a larger disk, which stays.
  for (const char* part : {"downloads", "manifests", "conda"}) {
    size += tree_size(join_path(cache, part));
    remove_tree(join_path(cache, part));
  }
  app.refresh();
  sweep_store(app.root());
  log::info(cat("removed ", format_size(size)));
  return 0;
}

}  // namespace

Command cache_command() {
  return {
      .name = "cache",
      .operands = "[list | clean]",
      .summary = "List or remove the downloads that are kept",
      .details = "Installed toolkits do not need them; `install --offline` does.",
      .examples = {"cudaenv cache list", "cudaenv cache clean"},
      .most_operands = 1,
      .choices = [](App&) { return words("list clean"); },
      .run = run,
  };
}

}  // namespace cudaenv
