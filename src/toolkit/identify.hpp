#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "core/version.hpp"
#include "toolkit/layout.hpp"

// Telling what a directory is by reading it. Nothing that is found is run.
namespace cudaenv {

struct Toolkit {
  std::string directory;  ///< as `Entry::toolkit`
  const Layout* layout = nullptr;
  Anatomy anatomy;
};

/// Cheap: a few looks at the directory, and no file is read.
std::optional<Toolkit> recognize(const std::string& directory, const Context& context);

/// What it offers to its home, with every path below `directory` spelled as that is.
Contents contents_of(const Toolkit& toolkit);

struct Identity {
  Version version;
  std::vector<Version> releases;
  Strings sources;  ///< the files that said so
};

/// Nothing if no file tells the version. A directory's name proves nothing and is not consulted.
std::optional<Identity> identify(const Toolkit& toolkit);

/// The text of a known toolkit's `host_config.h`, whether or not its home has been made.
std::string host_config_of(const Entry& entry, const Context& context);

/// The version that an nvcc or ptxas binary would print.
std::optional<Version> embedded_version(const std::string& program);

}  // namespace cudaenv
