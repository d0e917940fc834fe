#include "shell/hook.hpp"

#include "compat/python.hpp"
#include "compat/vcvars.hpp"
#include "core/fingerprint.hpp"
#include "core/launch.hpp"
#include "core/probing.hpp"
#include "core/system_tool.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "shell/undo.hpp"
#include "toolkit/build_directories.hpp"
#include "toolkit/placeholder.hpp"

namespace cudaenv {
namespace {

using Source = Selection::Source;

/// A digest of what was last reported, so that it is said once.
constexpr std::string_view told_variable = "CUDAENV_TOLD";

/// The shims went to the front of PATH when the shell started, so an nvcc ahead of them came later.
bool was_activated_later(const Context& context, const Index& index) {
  const auto nvcc = nvcc_ahead_of_shims(context.variables, index);
  if (!nvcc) return false;
  const std::string modules = lower(context.variables.get("LOADEDMODULES"));
  return contains(modules, "cuda") || contains(modules, "nvhpc") ||
         is_visible(join_path(parent_of(parent_of(*nvcc)), "conda-meta"));
}

struct Outcome {
  Selection selection{};
  const Entry* entry = nullptr;
  std::optional<Error> error{};
  bool yields = false;  ///< to a conda environment or a module
};

Outcome decide(const Context& context, const Index& index, Warnings& warnings) {
  Outcome outcome;
  try {
    outcome.selection = select(context, warnings);
    outcome.yields =
        outcome.selection.source >= Source::global && was_activated_later(context, index);
    const Entry* entry = outcome.yields ? nullptr : resolve(outcome.selection, index, warnings);
    if (entry != nullptr) check_shims(*entry, index);
    outcome.entry = entry;
  } catch (const Error& error) {
    outcome.error = error;
  }
  return outcome;
}

Changes changes_for(const Outcome& outcome, const Context& context, const Index& index,
                    const Settings& settings) {
  if (outcome.yields) return environment_without_homes(index, context.variables);
  if (outcome.entry == nullptr && !outcome.error) return environment_for_system(context, index);
  return environment_for(outcome.error ? placeholder_name : outcome.entry->name, index,
                         context.variables, libraries_for(settings, context), Look::everywhere);
}

/// The paths whose change should run the hook again, beyond those that always do.
Strings watched_paths(const Outcome& outcome, const Context& context, const Index& index) {
  Strings watched = outcome.entry != nullptr ? outcome.entry->watched.items() : Strings{};
  // So that a toolkit that comes back is taken at the next prompt.
  for (const auto& entry : outcome.error ? index.entries : std::vector<Entry>{}) {
    if (entry.matches(outcome.selection.request) && !entry.watched.empty() &&
        index.availability(entry).state != Availability::State::excluded) {
      watched.push_back(entry.watched.items().front());
    }
  }
  for (const auto& environment : python_environments(context)) {
    for (const auto& packages : package_directories(environment)) {
      watched.insert(watched.end(), {packages, join_path(packages, "nvidia")});
    }
  }
  std::erase_if(watched, [](const std::string& path) { return contains(path, "\t"); });
  return watched;
}

std::string summary_of(const Outcome& outcome, const Warnings& warnings) {
  std::string summary =
      cat(outcome.selection.set_by, "\n", outcome.entry != nullptr ? outcome.entry->name : "", "\n",
          outcome.error ? outcome.error->what() : "");
  for (const auto& warning : warnings) summary += warning.what();
  return digest(summary);
}

}  // namespace

std::string path_with_shims(const Index& index, const Variables& variables) {
  Strings directories{index.root.shims()};
  if (!find_on_path("cudaenv", variables)) directories.push_back(parent_of(own_path()));
  return path_with(directories, index, variables, Look::everywhere);
}

HookResult run_hook(const Context& context, Index& index, const Settings& settings,
                    Occasion occasion, Warnings warnings) {
  Context next = context;
  Variables& variables = next.variables;
  Undo::decode(variables.get(undo_variable)).revert(variables);
  // A nested shell leaves the shims where they are, behind whatever its parent has activated.
  if (occasion == Occasion::start &&
      !(variables.find(undo_variable) && has(search_path(variables), index.root.shims()) &&
        find_on_path("cudaenv", variables))) {
    variables.set("PATH", path_with_shims(index, variables));
  }

  const Outcome outcome = decide(next, index, warnings);
  if (outcome.error) index.placeholder = placeholder_home(index);
  const Variables before = variables;
  try {
    if (variables.find(with_msvc_variable) && !outcome.error) {
      add_msvc(next, outcome.entry, variables);
    }
  } catch (const Error& error) {
    warnings.push_back(error);
  }
  apply_changes(changes_for(outcome, next, index, settings), variables);
  const Undo undo(before, difference(before, variables), index);
  variables.set(undo_variable, undo.encode());
  variables.set(error_variable, outcome.error
                                    ? std::optional<std::string_view>(outcome.error->what())
                                    : std::nullopt);
  variables.set(seen_variable, fingerprint(next, watched_paths(outcome, next, index)));

  const std::string summary = summary_of(outcome, warnings);
  const bool is_news = occasion == Occasion::start || variables.get(told_variable) != summary;
  variables.set(told_variable, summary);
  HookResult result{difference(context.variables, variables), {}, {}};
  if (!is_news) return result;

  result.error = outcome.error;
  result.warnings = std::move(warnings);
  if (outcome.entry != nullptr && outcome.selection.source == Source::pin) {
    result.pin = outcome.selection.set_by;
    result.entry = outcome.entry;
    append(result.warnings, stale_build_directories(parent_of(result.pin), *outcome.entry, index));
  }
  return result;
}

}  // namespace cudaenv
