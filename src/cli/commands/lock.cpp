#include "cli/choice.hpp"
#include "cli/commands/all.hpp"
#include "cli/wish.hpp"
#include "core/log.hpp"
#include "install/source.hpp"

namespace cudaenv {
namespace {

/// The selected toolkit as it is installed, with whatever the flags add.
Plan plan_for_pin(App& app, const Site& site, const Selection& pin, const Arguments& arguments) {
  Wish wish = read_wish(app, site, arguments, pin);
  const Entry* selected = app.index().find(pin.request);
  for (const auto& [registration, plan] : installed_toolkits(app.root())) {
    if (selected == nullptr || registration.name != selected->name || !plan) continue;
    if (!shapes_toolkit(arguments)) return *plan;
    if (arguments.value("source").value_or(plan->source) != plan->source) break;
    wish.release = plan->release;
    wish.source = plan->source;
    wish.name = registration.name;
  }
  Plan plan;
  with_fallback(site, wish, [&](const Wish& each) { plan = decide(site, each, app.index()).plan; });
  return plan;
}

void add_other_platforms(Lock& lock, const Plan& plan, const Site& site) {
  for (const auto& platform : platforms()) {
    if (platform == plan.platform) continue;
    try {
      lock.platforms[platform] =
          source_named(plan.source)
              .plan(site, {plan.release, plan.parts, platform, plan.components})
              .components;
    } catch (const NotFound& error) {
      log::debug(error.what());
    }
  }
}

int run(App& app, const Arguments& arguments) {
  const auto pin = nearest_pin(app);
  if (!pin) throw Error("there is no pin to lock", "run `cudaenv local VERSION` first");
  const std::string path = join_path(parent_of(pin->set_by), lock_name);
  const auto old = read_lock(path);

  const Site site{app.context(), app.settings(), arguments.has("offline")};
  const Plan plan = plan_for_pin(app, site, *pin, arguments);
  Lock lock = lock_of(plan);
  try {
    add_other_platforms(lock, plan, site);
  } catch (const Unreachable&) {
    // The manifests were kept when the toolkit was installed.
    add_other_platforms(lock, plan, {site.context, site.settings, true});
  }
  // What teammates locked on machines that this one cannot plan for stays.
  if (old && old->source == lock.source && old->release == lock.release) {
    lock.platforms.insert(old->platforms.begin(), old->platforms.end());
  }
  write_lock(path, lock);
  log::info(cat("locked CUDA ", lock.release.str(), " from ", lock.source, " in ", path));
  return 0;
}

}  // namespace

Command lock_command() {
  return {
      .name = "lock",
      .summary = "Write `cuda.lock`, so that every machine installs the same files",
      .details =
          "It goes beside the pin, and records the installed toolkit that the pin selects, or else "
          "the one that `cudaenv install` would get.",
      .examples = {"cudaenv lock", "cudaenv lock --profile minimal --with cudnn"},
      .flags = wish_flags(),
      .run = run,
  };
}

}  // namespace cudaenv
