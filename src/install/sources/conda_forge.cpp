// conda-forge's packages of the toolkit, from 12.0 on, without conda's compilers.
#include <set>

#include "compat/releases.hpp"
#include "core/log.hpp"
#include "install/conda_client.hpp"
#include "install/source.hpp"

namespace cudaenv {
namespace {

constexpr const char* compiler_package = "cuda-nvcc-tools";

/// NVIDIA's name for the newest release with this nvcc, or failing that nvcc's own version.
Release release_of(const Version& nvcc, const Version& wanted) {
  Release found{nvcc, nvcc, {}};
  for (const auto& known : known_releases()) {
    if (known.nvcc == nvcc && found.label != wanted) found = known;
  }
  return found;
}

std::vector<Version> releases(const Site& site, const std::string& /*platform*/) {
  std::vector<Version> labels;
  for (const auto& nvcc : conda_versions(site, compiler_package)) {
    labels.push_back(release_of(nvcc, {}).label);
  }
  return labels;
}

Release find_release(const Site& site, const Order& order) {
  if (order.platform != site.platform()) {
    throw NotFound(
        cat("the source `conda-forge` plans for this machine only, not ", order.platform));
  }
  if (const Component* fixed = component_named(order.fixed, compiler_package)) {
    return {order.release, Version::or_empty(fixed->version), {}};
  }
  const std::vector<Version> versions = conda_versions(site, compiler_package);
  Strings offered;
  for (auto nvcc = versions.rbegin(); nvcc != versions.rend(); ++nvcc) {
    Release release = release_of(*nvcc, order.release);
    if (release.label.starts_with(order.release) || *nvcc == order.release) return release;
    offered.insert(offered.begin(), release.label.str());
  }
  throw NotFound(cat("the source `conda-forge` has no CUDA ", order.release.str(),
                     "\nit has: ", join(offered, ", ")));
}

Strings specifications_of(const CatalogueItem& item, const Release& release,
                          const Version& wanted) {
  Strings specifications = words(item.conda_packages);
  for (auto& specification : specifications) {
    if (!wanted.empty()) {
      specification += cat("=", wanted.str());
    } else if (item.name == "cuda_nvcc") {
      specification += cat("==", release.nvcc.str());
    } else if (item.name == "cuda_cudart" && !release.cudart.empty()) {
      specification += cat("<=", release.cudart.str());
    } else if (item.name == "libnvjitlink") {
      // Its packages allow any later minor, which would bring in part of another toolkit.
      specification += cat("=", release.nvcc.series().str());
    }
  }
  return specifications;
}

Strings base_specifications(const Release& release) {
  Strings base = specifications_of(*catalogue_item("cuda_nvcc"), release, {});
  base.push_back(cat("cuda-version=", release.nvcc.series().str()));
  return base;
}

bool is_offered(const Site& site, const Strings& specifications, const Release& release) {
  Strings trial = base_specifications(release);
  append(trial, specifications);
  try {
    return !specifications.empty() && !conda_solve(site, trial).empty();
  } catch (const NotFound&) {
    return false;
  }
}

/// A release may lack some parts of a profile; those are left out.
std::vector<CondaPackage> solve(const Site& site, const Release& release, const Strings& required,
                                Strings& optional) {
  const auto solve_all = [&] {
    Strings all = required;
    append(all, optional);
    return conda_solve(site, all);
  };
  try {
    return solve_all();
  } catch (const NotFound&) {
    const auto is_lacking = [&](const std::string& specification) {
      if (is_offered(site, {specification}, release)) return false;
      log::info(cat("conda-forge has no ", specification, " for CUDA ", release.label.str()));
      return true;
    };
    if (std::erase_if(optional, is_lacking) == 0) throw;
  }
  return solve_all();
}

/// A lock comes with a cloned project, and must not be able to bring in any package that it likes.
void check_needed(const std::vector<CondaPackage>& packages) {
  std::set<std::string> needed{"cuda-version"};
  for (const auto& item : catalogue()) {
    for (auto& name : words(item.conda_packages)) needed.insert(std::move(name));
  }
  for (size_t before = 0; before != needed.size();) {
    before = needed.size();
    for (const auto& [component, depends] : packages) {
      if (needed.contains(component.name)) needed.insert(depends.begin(), depends.end());
    }
  }
  for (const auto& package : packages) {
    if (!needed.contains(package.component.name) && package.component.name != "pip") {
      throw Error(cat("the package `", package.component.name, "` is no part of a CUDA toolkit"));
    }
  }
}

Plan plan(const Site& site, const Order& order) {
  const Release release = find_release(site, order);
  Strings required = base_specifications(release);
  Strings optional;
  for (const auto& package : order.fixed) {
    required.push_back(exact_specification(package));
  }
  for (const auto& item : catalogue()) {
    if (!is_wanted(item, order.parts) || item.name == "cuda_nvcc") continue;
    const auto extra = order.parts.extras.find(std::string(item.name));
    const bool was_named = extra != order.parts.extras.end();
    if (was_named && item.conda_packages.empty() && item.profile != Profile::minimal) {
      throw NotFound(cat("the source `conda-forge` has no ", item.name));
    }
    for (auto& each : specifications_of(item, release, was_named ? extra->second : Version{})) {
      if (component_named(order.fixed, words(each, "<=").front()) != nullptr) continue;
      const bool is_vital = was_named || each.starts_with("cuda-cudart");
      if (on_windows && each.starts_with("cuda-driver-dev")) continue;  // a package for Linux
      (is_vital ? required : optional).push_back(std::move(each));
    }
  }
  if (order.is_exact) optional.clear();

  const std::vector<CondaPackage> packages = solve(site, release, required, optional);
  if (order.is_exact) check_needed(packages);
  Plan plan{"conda-forge", release.label, order.parts, order.platform};
  for (const auto& package : packages) plan.components.push_back(package.component);
  return plan;
}

Plan offer(const Site& site, const Order& order) {
  const Release release = find_release(site, order);
  Strings optional;
  for (const auto& item : catalogue()) {
    append(optional, specifications_of(item, release, {}));
  }
  const std::vector<CondaPackage> packages =
      solve(site, release, base_specifications(release), optional);

  // Under the catalogue's names. A `-dev` package is small, and needs the library of its stem.
  Plan plan{"conda-forge", release.label, order.parts, order.platform};
  for (const auto& item : catalogue()) {
    const Strings names = words(item.conda_packages);
    Component summary{std::string(item.name)};
    for (const auto& [package, depends] : packages) {
      if (has(names, package.name) && summary.version.empty()) summary.version = package.version;
      if (has(names, package.name) || has(names, package.name + "-dev") ||
          package.name == cat("lib", item.name)) {
        summary.size += package.size;
      }
    }
    if (!summary.version.empty()) plan.components.push_back(std::move(summary));
  }
  return plan;
}

/// The client links files from its cache, so a whole new environment costs little.
void build(const Site& site, const Plan& plan, const std::string& toolkit,
           const std::string& /*base*/, const Components& /*present*/) {
  conda_create(site, plan.components, toolkit);
}

}  // namespace

const Source conda_source{"conda-forge", releases, plan, offer, conda_cached_bytes, build};

}  // namespace cudaenv
