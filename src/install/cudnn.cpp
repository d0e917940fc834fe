#include "install/cudnn.hpp"

#include <array>

#include "core/log.hpp"
#include "install/download.hpp"
#include "install/manifest.hpp"

namespace cudaenv {
namespace {

/// The last cuDNN for each toolkit that no manifest serves, on linux-x86_64: from Spack and
/// nixpkgs.
struct OldCudnn {
  std::string_view cuda;
  std::string_view version;
  std::string_view path;
  std::string_view sha256;
};

constexpr auto old_cudnns = std::to_array<OldCudnn>({
    {"9.0", "7.6.5.32", "v7.6.5/cudnn-9.0-linux-x64-v7.6.5.32.tgz",
     "bd0a4c0090d5b02feec3f195738968690cc2470b9bc6026e6fe8ff245cd261c8"},
    {"9.1", "7.1.3", "v7.1.3/cudnn-9.1-linux-x64-v7.1.tgz",
     "dd616d3794167ceb923d706bf73e8d6acdda770751492b921ee6827cdf190228"},
    {"9.2", "7.6.5.32", "v7.6.5/cudnn-9.2-linux-x64-v7.6.5.32.tgz",
     "a2a2c7a8ba7b16d323b651766ee37dcfdbc2b50d920f73f8fde85005424960e4"},
    {"10.0", "7.6.5.32", "v7.6.5/cudnn-10.0-linux-x64-v7.6.5.32.tgz",
     "28355e395f0b2b93ac2c83b61360b35ba6cd0377e44e78be197b6b61b4b492ba"},
    {"10.1", "8.0.5.39", "v8.0.5/cudnn-10.1-linux-x64-v8.0.5.39.tgz",
     "90908495298896b33aa95063a3471f93c36627d7ac01c17dc36d75c65eea4a00"},
});

/// The manifests' builds for CUDA 10 are 10.2's.
const Version first_in_manifests{10, 2};

std::optional<Component> old_cudnn(const InstallContext& install, const Recipe& recipe) {
  const auto* const row =
      std::ranges::find(old_cudnns, recipe.release.series().str(), &OldCudnn::cuda);
  if (row == old_cudnns.end() || recipe.platform != "linux-x86_64") return std::nullopt;
  return Component{.name = "cudnn",
                   .version = std::string(row->version),
                   .sha256 = std::string(row->sha256),
                   .edition = Version::or_empty(row->version).first(3).str(),
                   .url = install.url(cat("redist/cudnn/", row->path))};
}

/// Sources disagree on cuDNN 9 before CUDA 11.8, so there it has to be asked for.
bool is_safe_default(const Version& cudnn, const Version& cuda) {
  return cudnn[0] < 9 || cuda >= Version{11, 8};
}

std::vector<Version> candidates_for(const InstallContext& install, const Version& cuda,
                                    const Version& wanted) {
  if (cuda < first_in_manifests) return {};
  std::vector<Version> listed = listed_releases(install, "cudnn");
  if (listed.empty() && wanted.size() >= 3) return {wanted.first(3)};
  std::erase_if(
      listed, [&](const Version& each) { return wanted.empty() && !is_safe_default(each, cuda); });
  return listed;
}

}  // namespace

Component find_cudnn(const InstallContext& install, const Recipe& recipe, const Version& wanted,
                     const Component* fixed) {
  auto old = old_cudnn(install, recipe);
  if (old && (fixed != nullptr ? fixed->version == old->version : old->has_version(wanted))) {
    if (recipe.platform == install.platform()) old->size = remote_size(install, old->url);
    return *old;
  }
  const std::vector<Version> candidates = fixed != nullptr
                                              ? std::vector{Version::or_empty(fixed->edition)}
                                              : candidates_for(install, recipe.release, wanted);
  for (auto release = candidates.rbegin(); release != candidates.rend(); ++release) {
    if (!release->starts_with(wanted.first(3))) continue;
    try {
      for (auto& found :
           manifest_components(install, "cudnn", *release, recipe.platform, recipe.release[0])) {
        found.edition = release->str();
        if (found.name == "cudnn" && (wanted.size() <= 3 || found.version == wanted.str())) {
          return found;
        }
      }
    } catch (const NotFound& error) {
      log::debug(error.what());
    }
  }
  const bool is_old = recipe.release < first_in_manifests;
  throw NotFound(
      cat("the source `nvidia` has no cuDNN ", wanted.str(), wanted.empty() ? "" : " ", "for CUDA ",
          recipe.release.first(is_old ? 2 : 1).str(), " on ", recipe.platform),
      is_old               ? cat("cudaenv knows ", old ? "only " + old->version : "none", " for it")
      : candidates.empty() ? "the mirror lists none; name a release, as in `--with cudnn=9.1.0`"
                           : "leave the version out to get the newest that fits");
}

}  // namespace cudaenv
