#include "cli/commands/all.hpp"
#include "cli/for_flag.hpp"
#include "cli/found_lock.hpp"
#include "cli/install_flags.hpp"
#include "cli/prompt.hpp"
#include "compat/releases.hpp"
#include "core/log.hpp"
#include "install/announcement.hpp"
#include "install/runfile.hpp"
#include "install/source.hpp"
#include "toolkit/root_access.hpp"

namespace cudaenv {
namespace {

void list_releases(const InstallContext& install, const InstallRequest& desired) {
  Strings rows;
  for (const auto& release : desired.chosen_source().releases(install, desired.platform)) {
    rows.push_back(release.str());
  }
  print_lines(rows);
}

void print_components(const Components& components) {
  std::vector<Strings> rows;
  for (const auto& each : components) {
    const CatalogueItem* item = catalogue_item(each.name);
    rows.push_back({each.name, each.version, each.size > 0 ? format_size(each.size) : "",
                    std::string(item != nullptr ? profile_name(item->profile) : "")});
  }
  print_lines(align(rows));
}

void list_components(const InstallContext& install, const InstallRequest& desired) {
  const Recipe recipe =
      desired.chosen_source().offer(install, {desired.release, WantedParts(), desired.platform});
  log::info(cat("CUDA ", recipe.release.str(), " from ", recipe.source, ", for ", recipe.platform));
  print_components(recipe.components);
}

void carry_out(App& app, const InstallContext& install, const Decision& decision,
               const Arguments& arguments) {
  if (decision.is_done) {
    log::info(cat("CUDA ", decision.name, " is already installed"));
    return;
  }
  const Recipe& recipe = decision.recipe;
  announce(install, decision);
  if (arguments.has("dry-run")) {
    print_components(recipe.components);
    return;
  }
  const Installed* earlier = decision.earlier ? &*decision.earlier : nullptr;
  if (component_named(recipe.components, runfile_component) != nullptr &&
      (earlier == nullptr || !earlier->recipe)) {
    confirm(arguments, cat("Do you accept NVIDIA's licence for CUDA ", recipe.release.str(),
                           " (https://docs.nvidia.com/cuda/eula/)?"));
  }
  const std::string directory = install_toolkit(install, recipe, decision.name, earlier);
  const Entry* entry = app.update().named(decision.name);
  if (entry == nullptr || !contains(entry->toolkit, base_name(directory))) {
    throw Error(cat("CUDA ", decision.name, " is in ", directory, ", but cannot be read there"),
                "run `cudaenv rehash`");
  }
  sweep_store(app.root());
  log::info(cat("installed CUDA ", decision.name));
}

void install_locked(App& app, const InstallContext& install, const FoundLock& found,
                    const Selection& asked, const Arguments& arguments) {
  Selection exact = asked;
  exact.request = by_number(found.lock.release);
  InstallRequest desired = read_install_flags(app, install, arguments, exact);
  if (asked.request.kind == Request::Kind::name && !desired.name) desired.name = asked.request.name;
  const Decision decision = decide_locked(install, found.lock, found.path, desired, app.index());
  carry_out(app, install, decision, arguments);

  const Entry* selected = app.index().find(asked.request);
  const Entry* locked = app.index().named(decision.name);
  if (selected != nullptr && locked != nullptr && selected != locked) {
    log::warn(cat("`", asked.request.str(), "` selects ", selected->name,
                  " on this machine, not the locked ", locked->name),
              cat("run `cudaenv local ", app.index().selector(locked), "`"));
  }
}

Selection what_is_asked(App& app, const Arguments& arguments) {
  if (arguments.has("for")) {
    const Version known = choose_known_for(targets_of(app, arguments),
                                           parse_request(arguments.operand(0).value_or("latest")));
    return {by_number(known), Selection::Source::argument};
  }
  if (const auto typed = arguments.operand(0)) {
    return {parse_request(*typed), Selection::Source::argument};
  }
  if (arguments.has("list") || arguments.has("from")) {
    return {{Request::Kind::latest}, Selection::Source::argument};
  }
  const Resolution resolution = app.resolve();
  if (resolution.is_unreadable()) resolution.require();
  return resolution.selection;
}

int run(App& app, const Arguments& arguments) {
  const InstallContext install{app.context(), app.settings(), arguments.has("offline")};
  const Selection asked = what_is_asked(app, arguments);
  if (arguments.has("list")) {
    const auto list = arguments.operands.empty() ? list_releases : list_components;
    with_fallback(install, read_install_flags(app, install, arguments, asked),
                  [&](const InstallRequest& desired) { list(install, desired); });
    return 0;
  }
  if (arguments.has("platform") && !arguments.has("dry-run")) {
    throw usage_error(command_named("install"), "`--platform` goes with `--dry-run` or `--list`");
  }

  std::optional<FileLock> turn;
  if (!arguments.has("dry-run")) {
    turn = lock_store(app.root());
    app.update();
    sweep_store(app.root());
  }
  app.index();
  if (const auto found = find_lock(app, arguments, asked)) {
    install_locked(app, install, *found, asked, arguments);
    return 0;
  }
  const Entry* present = app.index().find(asked.request);
  if (asked.source != Selection::Source::argument && present != nullptr &&
      !shapes_toolkit(arguments) && !arguments.has("force") && !arguments.has("name")) {
    resolve({asked}, app.index()).require();  // which throws if its storage is failing
    log::info(cat("CUDA ", present->name, " is already installed, in ", present->toolkit));
    return 0;
  }
  with_fallback(install, read_install_flags(app, install, arguments, asked),
                [&](const InstallRequest& desired) {
                  carry_out(app, install, decide(install, desired, app.index()), arguments);
                });
  return 0;
}

Strings release_choices(App& app) {
  Strings choices{"latest"};
  for (const auto& runfile : known_runfiles({app.context(), app.settings()})) {
    if (!has(choices, runfile.release.str())) choices.push_back(runfile.release.str());
  }
  for (const auto& release : known_releases()) choices.push_back(release.label.str());
  return choices;
}

std::vector<Flag> flags() {
  std::vector<Flag> all = install_flags();
  all.insert(
      all.end(),
      {{.name = "list", .help = "list the releases, or with VERSION its components", .letter = 'l'},
       {"name", "the name for it, to keep two variants of one release", "NAME"},
       {"from", "take it from a runfile that you have", "FILE"},
       {"dry-run", "show what would be installed"},
       {"platform", "with --dry-run or --list, plan for another machine", "PLATFORM",
        [](App&) { return platforms(); }},
       {.name = "force", .help = "replace the installed toolkit", .letter = 'f'},
       for_flag(),
       yes_flag()});
  return all;
}

}  // namespace

Command install_command() {
  return {
      .name = "install",
      .operands = "[VERSION]",
      .summary = "Install a toolkit, without root",
      .details =
          "Without VERSION it installs what the pin asks for, following `cuda.lock` if there is "
          "one. Run again with a larger profile or more components, it adds to the installed "
          "toolkit. It never installs a driver.",
      .examples = {"cudaenv install 12.3", "cudaenv install 12.4 --profile minimal --with cudnn",
                   "cudaenv install", "cudaenv install --list",
                   "cudaenv install --from cuda_10.0.130_410.48_linux --yes"},
      .flags = flags(),
      .most_operands = 1,
      .choices = release_choices,
      .run = run,
  };
}

}  // namespace cudaenv
