#pragma once

#include <optional>
#include <string>

#include "core/index.hpp"
#include "install/lock_file.hpp"
#include "install/source.hpp"
#include "install/store.hpp"

// Deciding what `cudaenv install` has to do.
namespace cudaenv {

/// What the user asked for. Whatever is not given comes from the toolkit that is already installed,
/// else from the defaults.
struct InstallRequest {
  Version release;  ///< a prefix; empty for the newest
  std::optional<Profile> profile{};
  Strings extras{};
  std::optional<std::string> source{};
  std::optional<std::string> name{};
  std::optional<std::string> runfile{};
  std::string platform{};
  bool replace = false;  ///< build it again even if it is there

  [[nodiscard]] const Source& chosen_source() const {
    return source ? source_named(*source) : nvidia_source;
  }
};

struct Decision {
  Recipe recipe;
  std::string name;
  std::optional<Installed> earlier{};  ///< the toolkit that it adds to or replaces
  bool is_done = false;
};

Decision decide(const InstallContext& install, const InstallRequest& desired, const Index& index);

/// The same for a lock at `path`. Throws if the source or the installed toolkit contradicts it.
Decision decide_locked(const InstallContext& install, const Lock& lock, const std::string& path,
                       const InstallRequest& desired, const Index& index);

}  // namespace cudaenv
