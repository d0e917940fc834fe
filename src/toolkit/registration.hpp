#pragma once

#include <functional>
#include <string>
#include <vector>

#include "core/index.hpp"
#include "core/root.hpp"

// The toolkits that the user named: one small file each, in `links/` or `installed/`. Unlike the
// index and the homes, these files cannot be made again from what is on the disk.
namespace cudaenv {

struct Registration {
  std::string name;
  Standing standing = Standing::linked;  ///< `installed` or `linked`
  std::string directory;
};

/// Installed toolkits first. Their directories need not exist.
std::vector<Registration> read_registrations(const Root& root);

/// One rename, which is the moment at which the toolkit becomes known.
void write_registration(const Root& root, const Registration& registration);
void remove_registration(const Root& root, const Registration& registration);

/// `wanted` if it is free, else with `-ORIGIN` added, and then a number too.
std::string free_name(const std::string& wanted, std::string_view origin,
                      const std::function<bool(const std::string&)>& is_free);

/// Throws unless `name` can name the home of the toolkit of this version in `directory`.
void check_name(const std::string& name, const Version& version, const std::string& directory,
                const Index& index);

/// False if `name` starts with a version that `version` is not.
bool name_fits(const std::string& name, const Version& version);

}  // namespace cudaenv
