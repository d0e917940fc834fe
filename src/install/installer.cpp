#include "install/installer.hpp"

#include "compat/releases.hpp"
#include "core/log.hpp"
#include "install/runfile.hpp"
#include "install/source.hpp"

namespace cudaenv {
namespace {

bool is_whole(const Installed& toolkit, const Index& index) {
  const Entry* entry = index.named(toolkit.registration.name);
  // What cannot be read must not be taken for damaged, and replaced.
  if (entry != nullptr && index.availability(*entry).is_fault()) {
    throw Error(index.availability(*entry).cause);
  }
  return toolkit.plan && entry != nullptr && index.is_usable(*entry);
}

std::string default_name(const Plan& plan, const Index& index) {
  return free_name(plan.release.str(), plan.source,
                   [&](const std::string& name) { return is_free_name(name, index); });
}

/// Variants that the user named are touched only by their names.
bool has_default_name(const Installed& toolkit) {
  const std::string& name = toolkit.registration.name;
  return name == toolkit.plan->release.str() ||
         name.starts_with(cat(toolkit.plan->release.str(), "-", toolkit.plan->source));
}

/// The installed toolkit that a wish for `release` means.
std::optional<Installed> find_installed(const Root& root, const Version& release,
                                        const std::optional<std::string>& source,
                                        const std::optional<std::string>& name,
                                        const Index& index) {
  std::optional<Installed> best;
  for (auto& toolkit : installed_toolkits(root)) {
    if (name && lower(toolkit.registration.name) == lower(*name)) return toolkit;
    if (name || !toolkit.plan || !has_default_name(toolkit) ||
        (source && toolkit.plan->source != *source)) {
      continue;
    }
    const Entry* entry = index.named(toolkit.registration.name);
    const bool fits = toolkit.plan->release.starts_with(release) ||
                      (entry != nullptr && entry->version == release);
    if (fits && (!best || toolkit.plan->release > best->plan->release)) best = std::move(toolkit);
  }
  return best;
}

Parts wanted_parts(const Wish& wish, const Plan* earlier) {
  Parts parts = earlier != nullptr ? earlier->parts : Parts{};
  if (wish.profile) {
    parts.profile = earlier != nullptr && !wish.replace ? std::max(parts.profile, *wish.profile)
                                                        : *wish.profile;
  }
  for (const auto& extra : wish.extras) add_extra(parts, extra);
  return parts;
}

/// What is installed keeps its version, unless the wish names another.
Components kept_components(const Plan& earlier, const Parts& parts) {
  Components kept = earlier.components;
  for (const auto& extra : parts.extras) {
    std::erase_if(kept, [&](const Component& each) {
      return contains(each.name, extra.first) && !each.has_version(extra.second);
    });
  }
  return kept;
}

Decision grow(const Site& site, const Wish& wish, const Installed& earlier, const Index& index) {
  const Plan& old = *earlier.plan;
  const Parts parts = wanted_parts(wish, &old);
  const bool may_stay = is_whole(earlier, index) && !wish.replace;
  Decision decision{old, earlier.registration.name, earlier, may_stay};
  if (may_stay && parts.profile == old.parts.profile && parts.extras == old.parts.extras) {
    return decision;
  }

  const Components kept = wish.replace ? Components{} : kept_components(old, parts);
  decision.plan = source_named(old.source).plan(site, {old.release, parts, old.platform, kept});
  decision.is_done = may_stay && differences(decision.plan.components, old.components).empty();
  if (!may_stay) decision.earlier->plan.reset();
  return decision;
}

/// A name that a damaged toolkit holds goes to its replacement.
Decision start_afresh(Plan plan, const Wish& wish, const Root& root, const Index& index) {
  auto earlier = find_installed(root, {}, {}, wish.name.value_or(plan.release.str()), index);
  if (earlier && (wish.replace || !is_whole(*earlier, index)) &&
      (wish.name || !earlier->plan || earlier->plan->source == plan.source)) {
    earlier->plan.reset();
    const std::string name = earlier->registration.name;
    if (name_fits(name, plan.release)) return {std::move(plan), name, std::move(earlier)};
  }
  const std::string name = wish.name.value_or(default_name(plan, index));
  check_name(name, plan.release, "", index);
  return {std::move(plan), name};
}

/// Throws if the toolkit has anything in another version than the lock. Returns what it has beyond
/// the lock, which stays because another project may need it.
Components check_against_lock(const Installed& toolkit, const Plan& locked,
                              const std::string& path) {
  const Plan& old = *toolkit.plan;
  const Components expected =
      without(locked.components, without(locked.components, old.components));
  Components surplus = without(old.components, locked.components);
  const Strings clashes =
      old.source == locked.source && old.release == locked.release
          ? differences(expected, old.components)
          : Strings{cat("it is CUDA ", old.release.str(), " from ", old.source)};
  const std::string differs =
      cat("the installed ", toolkit.registration.name, " differs from ", path);
  if (!clashes.empty()) {
    throw Error(cat(differs, "\n", join(clashes, "\n")),
                "run `cudaenv install --force` to replace it, or `cudaenv lock` to lock what is "
                "installed");
  }
  if (!surplus.empty()) {
    Strings names;
    for (const auto& each : surplus) names.push_back(each.name);
    log::warn(cat(differs, ": it also has ", listed(names)),
              "`cudaenv install --force` takes that away");
  }
  return surplus;
}

Decision decide_runfile(const Site& site, const Wish& wish, const Index& index) {
  const Runfile runfile = identify_runfile(site, *wish.runfile, wish.release);
  const Root& root = site.context.root;
  const auto earlier = find_installed(root, runfile.release, "nvidia", wish.name, index);
  if (earlier && is_whole(*earlier, index) && !wish.replace &&
      differences({runfile.component}, earlier->plan->components).empty()) {
    return grow(site, wish, *earlier, index);
  }
  return start_afresh(
      nvidia_source.plan(
          site, {runfile.release, wanted_parts(wish, nullptr), wish.platform, {runfile.component}}),
      wish, root, index);
}

}  // namespace

Decision decide(const Site& site, const Wish& wish, const Index& index) {
  if (wish.runfile) return decide_runfile(site, wish, index);
  const Root& root = site.context.root;
  const auto can_grow = [&](const std::optional<Installed>& toolkit, const Version& release) {
    return toolkit && toolkit->plan && toolkit->plan->platform == wish.platform &&
           (toolkit->plan->release.starts_with(release) ||
            (!wish.name && is_build_number(release))) &&
           wish.source.value_or(toolkit->plan->source) == toolkit->plan->source;
  };
  // `latest` and `12` ask the source, since it may have a newer one by now.
  if (wish.release.size() >= 2) {
    const auto earlier = find_installed(root, wish.release, wish.source, wish.name, index);
    if (can_grow(earlier, wish.release)) return grow(site, wish, *earlier, index);
  }
  Plan plan =
      wish.chosen_source().plan(site, {wish.release, wanted_parts(wish, nullptr), wish.platform});
  const auto earlier = find_installed(root, plan.release, plan.source, wish.name, index);
  if (can_grow(earlier, plan.release)) return grow(site, wish, *earlier, index);
  return start_afresh(std::move(plan), wish, root, index);
}

Decision decide_locked(const Site& site, const Lock& lock, const std::string& path,
                       const Wish& wish, const Index& index) {
  const Plan locked = lock.plan_for(wish.platform, path);
  const Root& root = site.context.root;
  auto earlier = find_installed(root, lock.release, lock.source, wish.name, index);
  if (earlier && (!is_whole(*earlier, index) || wish.replace)) earlier.reset();
  Order order{lock.release, lock.parts, wish.platform, locked.components, true};
  if (earlier) {
    const Plan& old = *earlier->plan;
    const Components surplus = check_against_lock(*earlier, locked, path);
    if (differences(locked.components, old.components).empty()) {
      return {old, earlier->registration.name, earlier, true};
    }
    append(order.fixed, surplus);
    order.parts.profile = std::max(order.parts.profile, old.parts.profile);
    order.parts.extras.insert(old.parts.extras.begin(), old.parts.extras.end());
  }
  if (wish.runfile) {
    // In front, so that the user's own file is the one that is found.
    order.fixed.insert(order.fixed.begin(),
                       identify_runfile(site, *wish.runfile, lock.release).component);
  }

  Plan plan = source_named(lock.source).plan(site, order);
  // A later cudaenv may have more in a profile than the one that wrote the lock.
  std::erase_if(plan.components,
                [&](auto& each) { return component_named(order.fixed, each.name) == nullptr; });
  if (const Strings clashes = differences(locked.components, plan.components); !clashes.empty()) {
    throw Error(cat("the source `", lock.source, "` does not have what ", path, " names\n",
                    join(clashes, "\n")),
                "check CUDAENV_MIRROR; nothing was installed");
  }
  if (earlier) return {std::move(plan), earlier->registration.name, earlier};
  return start_afresh(std::move(plan), wish, root, index);
}

}  // namespace cudaenv
