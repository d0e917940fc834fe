// NVIDIA's own server: redistributable archives from 11.4.2 on, and runfiles before.
#include <set>

#include "compat/releases.hpp"
#include "core/log.hpp"
#include "install/archive.hpp"
#include "install/cache.hpp"
#include "install/manifest.hpp"
#include "install/merge.hpp"
#include "install/pipeline.hpp"
#include "install/runfile.hpp"
#include "install/source.hpp"
#include "install/store.hpp"
#include "install/user_files.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// Earlier manifests exist, but hold no toolkit.
const Version first_with_archives{11, 4, 2};

std::vector<Version> archive_releases(const Site& site) {
  std::vector<Version> releases = listed_releases(site, "cuda");
  if (releases.empty()) {
    for (const auto& known : known_releases()) releases.push_back(known.label);
  }
  std::erase_if(releases, [](const Version& release) { return release < first_with_archives; });
  return releases;
}

std::vector<Version> releases(const Site& site, const std::string& platform) {
  std::set<Version> all;
  for (const auto& runfile : known_runfiles(site)) {
    if (runfile.platform == platform) all.insert(runfile.release);
  }
  for (const auto& release : archive_releases(site)) all.insert(release);
  return {all.begin(), all.end()};
}

Components archives_of(const Site& site, const Version& release, std::string platform) {
  // From 13.0 on, Jetson shares the Arm servers' archives.
  if (platform == "linux-aarch64" && release[0] >= 13) platform = "linux-sbsa";
  Components components = manifest_components(site, "cuda", release, platform, release[0]);
  if (component_named(components, "cuda_nvcc") == nullptr) {
    throw NotFound(cat("NVIDIA has no CUDA ", release.str(), " for ", platform));
  }
  return components;
}

/// The newest release that fits, with all of its archives.
std::optional<Plan> find_archives(const Site& site, const Order& order,
                                  std::optional<Error>& miss) {
  const Version& wanted = order.release;
  if (!wanted.empty() && wanted < first_with_archives.first(wanted.size())) return std::nullopt;
  const bool names_nvcc = is_build_number(wanted);
  std::vector<Version> candidates{wanted};
  if (wanted.size() < 3 || names_nvcc) candidates = archive_releases(site);
  for (auto release = candidates.rbegin(); release != candidates.rend(); ++release) {
    if (!release->starts_with(names_nvcc ? wanted.series() : wanted)) continue;
    try {
      Components components = archives_of(site, *release, order.platform);
      if (names_nvcc && component_named(components, "cuda_nvcc")->version != wanted.str()) continue;
      return Plan{"nvidia", *release, order.parts, order.platform, std::move(components)};
    } catch (const NotFound& error) {
      if (!miss) miss = error;
    }
  }
  return std::nullopt;
}

Plan find_release(const Site& site, const Order& order) {
  Plan plan{"nvidia", order.release, order.parts, order.platform};
  const Component* own = component_named(order.fixed, runfile_component);
  if (own != nullptr && is_absolute(own->url)) {
    plan.components = {*own};
    return plan;
  }
  std::optional<Error> miss;
  if (auto found = own != nullptr ? std::nullopt : find_archives(site, order, miss)) return *found;
  // An old runfile is no answer to `11` or `latest` when newer releases could not be had.
  for (const auto& runfile : miss ? std::vector<Runfile>{} : known_runfiles(site)) {
    if (order.release.empty() || runfile.platform != order.platform ||
        !runfile.release.starts_with(order.release)) {
      continue;
    }
    plan.release = runfile.release;
    plan.components = {runfile.component};
  }
  // One that was installed from the user's own file may be in no table.
  if (plan.components.empty() && own != nullptr && order.platform == site.platform()) {
    plan.components = {*own};
  }
  if (plan.components.empty()) {
    throw NotFound(cat("the source `nvidia` has no CUDA ", order.release.str(),
                       order.release.empty() ? "" : " ", "for ", order.platform,
                       miss ? cat("\n", miss->what()) : ""),
                   miss && !miss->hint().empty() ? miss->hint()
                                                 : "`cudaenv install --list` shows the releases");
  }
  Component& runfile = plan.components.front();
  if (order.platform == site.platform() && !runfile.url.empty()) {
    runfile.size = remote_size(site, runfile.url);
  }
  return plan;
}

/// The newest that starts with `wanted` and was built for the toolkit's major.
Component find_cudnn(const Site& site, const Plan& plan, const Version& wanted,
                     const Component* fixed) {
  std::vector<Version> candidates;
  if (fixed != nullptr) {
    candidates = {Version::or_empty(fixed->edition)};
  } else {
    candidates = listed_releases(site, "cudnn");
    if (candidates.empty() && wanted.size() >= 3) candidates = {wanted.first(3)};
  }
  for (auto release = candidates.rbegin(); release != candidates.rend(); ++release) {
    if (!release->starts_with(wanted.first(3))) continue;
    try {
      for (auto& found :
           manifest_components(site, "cudnn", *release, plan.platform, plan.release[0])) {
        found.edition = release->str();
        if (found.name == "cudnn" && (wanted.size() <= 3 || found.version == wanted.str())) {
          return found;
        }
      }
    } catch (const NotFound& error) {
      log::debug(error.what());
    }
  }
  throw NotFound(cat("the source `nvidia` has no cuDNN ", wanted.str(), wanted.empty() ? "" : " ",
                     "for CUDA ", std::to_string(plan.release[0]), " on ", plan.platform),
                 candidates.empty()
                     ? "the mirror lists none; name a release, as in `--with cudnn=9.1.0`"
                     : "leave the version out to get the newest that fits");
}

Plan plan(const Site& site, const Order& order) {
  Plan plan = find_release(site, order);
  const bool is_whole = plan.components.front().name == runfile_component;
  std::erase_if(plan.components, [&](const Component& component) {
    return !is_whole && !is_wanted(*catalogue_item(component.name), order.parts);
  });
  for (const auto& [name, version] : order.parts.extras) {
    if (name == "cudnn") {
      plan.components.push_back(
          find_cudnn(site, plan, version, component_named(order.fixed, name)));
      continue;
    }
    const Component* found = component_named(plan.components, name);
    if (is_whole && catalogue_item(name)->profile != Profile::on_request) continue;
    if (found == nullptr || !found->has_version(version)) {
      throw NotFound(cat("the source `nvidia` has no ", name, version.empty() ? "" : " ",
                         version.str(), " for CUDA ", plan.release.str(), " on ", plan.platform),
                     name == "nccl" ? "add `--source conda-forge`"
                                    : "`cudaenv install --list VERSION` shows the components");
    }
  }
  return plan;
}

Plan offer(const Site& site, const Order& order) {
  Plan plan = find_release(site, order);
  try {
    plan.components.push_back(find_cudnn(site, plan, {}, nullptr));
  } catch (const NotFound& error) {
    log::debug(error.what());
  }
  return plan;
}

void build(const Site& site, const Plan& plan, const std::string& toolkit, const std::string& base,
           const Components& present) {
  const Components missing = without(plan.components, present);
  const std::string scratch = unpacking_directory(toolkit);
  const Strings trees = fetch_and_unpack(site, missing, scratch);

  if (!base.empty()) clone_toolkit(base, toolkit);
  for (size_t at = 0; at < missing.size(); ++at) {
    if (missing[at].name == runfile_component) {
      rename_path(trees[at], toolkit);
    } else {
      add_to_toolkit(missing[at].name, trees[at], toolkit);
    }
  }
  remove_tree(scratch);
  // The archives have `lib`, but nvcc's own profile links from `lib64`.
  if (const std::string lib64 = join_path(toolkit, "lib64");
      !on_windows && !file_status(lib64, Links::keep)) {
    create_link(lib64, "lib");
  }
  if (component_named(plan.components, runfile_component) == nullptr) {
    check_links(toolkit, cat("CUDA ", plan.release.str()));
  }
}

}  // namespace

const Source nvidia_source{"nvidia", releases, plan, offer, cached_bytes, build};

}  // namespace cudaenv
