#include "cli/commands/all.hpp"
#include "cli/prompt.hpp"
#include "core/log.hpp"
#include "install/shelving.hpp"
#include "platform/files.hpp"
#include "probe/host_compiler.hpp"
#include "toolkit/root_access.hpp"

namespace cudaenv {
namespace {

using State = Availability::State;

struct Waste {
  std::vector<Entry> gone;
  Strings unused;  ///< add-ons and compilers, once the homes have gone
};

/// Every known toolkit is looked for, since one outside the search path is not gone.
Waste find_waste(App& app) {
  RefreshOptions options = app.refresh_options({.reach = Reach::known});
  options.search_path = Strings{};
  Waste waste;
  Index index = preview(app.context(), options);
  for (const auto& entry : index.entries) {
    const Availability& here = index.availability(entry);
    if (here.state == State::failing) throw Error(here.cause, "nothing was removed");
    if (here.state == State::denied) log::warn(cat("keeping ", entry.name, ": ", here.cause));
    if (here.state == State::absent && entry.serial != 0) waste.gone.push_back(entry);
  }
  std::erase_if(index.entries, [&](const Entry& entry) { return has(waste.gone, entry); });
  waste.unused = unused_on_shelves(index);
  return waste;
}

int run_prune(App& app, const Arguments& arguments) {
  const auto [gone, unused] = find_waste(app);
  if (gone.empty() && unused.empty()) {
    log::info("nothing is to be pruned");
    return 0;
  }
  std::vector<Strings> rows;
  rows.reserve(gone.size() + unused.size());
  for (const auto& entry : gone) {
    rows.push_back({entry.name, entry.here.value_or(Availability{}).cause});
  }
  for (const auto& directory : unused) {
    rows.push_back({std::string(base_name(directory)),
                    cat("no home uses it (", format_size(tree_size(directory)), ")")});
  }
  print_lines(align(rows));
  if (arguments.has("dry-run")) return 0;
  check_owner(app.root());
  confirm(
      arguments,
      gone.empty()
          ? "Remove these?"
          : "Remove these homes? A machine that shares this root may still have their toolkits.");

  const FileLock turn = lock_store(app.root());
  Strings names;
  Strings unregistered;
  const Waste still = find_waste(app);
  for (const auto& entry : still.gone) {
    if (std::ranges::count(gone, entry.name, &Entry::name) == 0) continue;
    names.push_back(entry.name);
    if (entry.standing > Standing::linked || !entry.base.empty()) {
      unregistered.push_back(entry.name);
    } else {
      log::info(cat(entry.name, " stays registered, and gets a home again if it comes back"),
                cat("`cudaenv ", entry.standing == Standing::linked ? "unlink " : "uninstall ",
                    entry.name, "` forgets it"));
    }
  }
  forget(app.root(), names, [&] {
    for (const auto& name : unregistered) write_compiler_choice(app.root(), name, std::nullopt);
  });
  for (const auto& directory : still.unused) {
    if (!has(unused, directory)) continue;
    unshelve(directory);
    names.emplace_back(base_name(directory));
  }
  log::info(cat("pruned ", listed(names)));
  return 0;
}

}  // namespace

Command prune_command() {
  return {
      .name = "prune",
      .summary = "Remove the homes of toolkits that are gone, and unused add-ons and compilers",
      .details =
          "No other command does, because another machine may still use them. It frees their "
          "names. Files that you put in a home stay.",
      .examples = {"cudaenv prune --dry-run", "cudaenv prune --yes"},
      .flags = {{"dry-run", "only list them"}, yes_flag()},
      .run = run_prune,
  };
}

}  // namespace cudaenv
