#pragma once

#include <string>
#include <vector>

#include "install/install_context.hpp"
#include "install/recipe.hpp"

// NVIDIA's runfiles, the only form of releases up to 11.4.1.
namespace cudaenv {

/// The name of the component that stands for a whole runfile.
inline constexpr std::string_view runfile_component = "runfile";

struct Runfile {
  Version release;
  std::string platform;
  Component component;
};

/// Those of the built-in table, under those of `runfiles.toml` in the root. Oldest first.
std::vector<Runfile> known_runfiles(const InstallContext& install);

/// A runfile that the user already has. `release` may be empty or a prefix. Throws if its checksum
/// is not the known one, and warns if none is known.
Runfile identify_runfile(const InstallContext& install, const std::string& path,
                         const Version& release);

/// Unpacks a verified runfile under the new directory `place`, and returns the toolkit in it.
/// NVIDIA's installer is never started, so it cannot install a driver or touch /usr/local or /tmp.
std::string unpack_runfile(const InstallContext& install, const std::string& file,
                           const std::string& place);

}  // namespace cudaenv
