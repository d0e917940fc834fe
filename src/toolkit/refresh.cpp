#include "toolkit/refresh.hpp"

#include "config/value_file.hpp"
#include "core/format.hpp"
#include "core/log.hpp"
#include "core/tools.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// The root as it is, and as it should be.
struct Plan {
  std::optional<Index> stored;
  Homes homes;
  std::vector<Surveyed> toolkits;
  Index index;
};

Strings spellings(const Root& root, const std::optional<Index>& stored) {
  Strings all = stored ? stored->root_spellings : Strings{};
  std::erase_if(all, [&](const std::string& path) { return !same_file(path, root.path); });
  for (const auto& path : {root.path, resolved(root.path)}) {
    if (!has(all, path) && split_list(path).size() == 1) all.push_back(path);
  }
  return all;
}

Plan make_plan(const Context& context, const RefreshOptions& options, const ShimProgram& shim) {
  Plan plan{read_index(context.root), {}, {}, {context.root}};
  plan.homes = read_homes(context.root, plan.stored);
  CompilerFinder compilers(context,
                           plan.stored ? plan.stored->compilers : std::vector<KnownCompiler>{});
  plan.toolkits = survey(context, options.search_path, plan.homes, options.depth, compilers);
  plan.index.compilers = compilers.known();
  plan.index.root_spellings = spellings(context.root, plan.stored);
  plan.index.shim_stamp = shim.stamp;
  for (const auto& toolkit : plan.toolkits) plan.index.entries.push_back(toolkit.entry);
  return plan;
}

bool is_made(const Entry& entry, const Plan& plan) {
  const auto home = plan.homes.find(entry.name);
  return home != plan.homes.end() && home->second == HomeRecord{entry, plan.index.shim_stamp} &&
         exists(nvcc_in(join_path(plan.index.home(entry.name), "bin")));
}

bool is_stale(const Entry& old, const Plan& plan) {
  const Entry* heir = plan.index.named(old.name);
  if (heir == nullptr) return !is_dormant(old);
  // An installed toolkit moves to a new directory when it grows, and is still the same one.
  return heir->toolkit != old.toolkit &&
         !(heir->standing == Standing::installed && old.standing == heir->standing);
}

bool is_carried_out(const Plan& plan) {
  const Root& root = plan.index.root;
  return plan.stored && serialize(*plan.stored) == serialize(plan.index) &&
         std::ranges::none_of(plan.homes,
                              [&](auto& home) { return is_stale(home.second.entry, plan); }) &&
         std::ranges::all_of(plan.index.entries,
                             [&](auto& entry) { return is_made(entry, plan); }) &&
         exists(nvcc_in(root.shims())) &&
         read_value_file("manager", root.manager_file()) == own_path();
}

void remove_stale_homes(const Plan& plan) {
  for (const auto& [name, home] : plan.homes) {
    const Entry& old = home.entry;
    if (!is_stale(old, plan)) continue;
    if (old.standing != Standing::installed && !old.is_current()) {
      log::info(cat("CUDA ", name, " is no longer in ", old.toolkit));
    }
    remove_home(plan.index.root, name);
  }
}

void announce_host_compiler(const Entry& entry, const Homes& homes) {
  const auto old = homes.find(entry.name);
  if (entry.host_compiler.empty() || entry.host_is_users ||
      (old != homes.end() && old->second.entry.host_compiler == entry.host_compiler)) {
    return;
  }
  log::info(cat("CUDA ", entry.name, " takes gcc up to ", entry.gcc_limit.str(),
                ", so where the default is newer its nvcc will use ", entry.host_compiler));
}

void carry_out(const Plan& plan, const ShimProgram& shim, Depth depth) {
  const Root& root = plan.index.root;
  if (!on_windows && (!plan.stored || depth == Depth::everything) &&
      contains_any(root.path, " '")) {
    log::warn(
        cat("the root ", root.path, " has a space or a quote, which many Makefiles mishandle"),
        "set CUDAENV_ROOT to a plainer path");
  }
  // A shim needs this file to recover from whatever a kill leaves after it.
  if (read_value_file("manager", root.manager_file()) != own_path()) {
    write_value_file("manager", root.manager_file(), own_path());
  }
  create_directories(root.homes());
  remove_stale_homes(plan);
  for (const auto& [entry, toolkit] : plan.toolkits) {
    if (depth == Depth::changes && is_made(entry, plan)) continue;
    log::debug("making the home ", entry.name);
    announce_host_compiler(entry, plan.homes);
    write_home(root, entry, toolkit.layout->describe(toolkit.directory), shim);
  }
  write_shims(plan.index, shim);
  if (!plan.stored || serialize(*plan.stored) != serialize(plan.index)) {
    replace_file(root.index_file(), serialize(plan.index));
  }
}

/// The part of the plan that needs no writing: homes that exist and still tell the truth.
Index true_homes(Plan plan) {
  std::erase_if(plan.index.entries, [&](const Entry& entry) {
    const auto home = plan.homes.find(entry.name);
    return home == plan.homes.end() || home->second.entry.toolkit != entry.toolkit ||
           home->second.entry.version != entry.version;
  });
  return std::move(plan.index);
}

}  // namespace

std::optional<FileLock> lock_root(const Root& root, Wait wait) {
  // The manager's file is the first that cudaenv writes, so without it these are somebody else's.
  const bool is_used = exists(root.index_file()) || !list_directory(root.shims()).empty();
  if (is_used && !exists(root.manager_file()) && !read_index(root)) {
    throw Error(cat(root.path, " has `shims` or `index`, which cudaenv did not make"),
                "set CUDAENV_ROOT to a directory of its own");
  }
  create_directories(root.path);
  auto lock = FileLock::acquire(root.lock_file(), wait);
  if (lock) {
    remove_tree(root.scratch());
    create_directories(root.scratch());
  }
  return lock;
}

Index preview(const Context& context, const RefreshOptions& options) {
  return make_plan(context, options, shim_program()).index;
}

Index known_homes(const Root& root) {
  Index index = read_index(root).value_or(Index{root});
  std::erase_if(index.entries, [](const Entry& entry) { return !entry.is_current(); });
  return index;
}

Index refresh(const Context& context, const RefreshOptions& options) {
  const Root& root = context.root;
  const ShimProgram shim = shim_program();
  const bool thorough = options.depth == Depth::everything;
  Plan plan = make_plan(context, options, shim);
  if (!thorough && is_carried_out(plan)) return std::move(plan.index);

  if (!thorough && plan.stored && !can_write_in(root.path)) {
    log::debug(root.path, " is read-only, so only its existing homes can be used");
    return true_homes(std::move(plan));
  }
  const auto lock = lock_root(root, options.wait);
  if (!lock) return true_homes(std::move(plan));
  // Another manager may have worked while this one looked around or waited.
  const auto stored = read_index(root);
  if (!stored || !plan.stored || serialize(*stored) != serialize(*plan.stored) ||
      read_homes(root, stored) != plan.homes) {
    plan = make_plan(context, options, shim);
  }
  carry_out(plan, shim, options.depth);
  return std::move(plan.index);
}

}  // namespace cudaenv
