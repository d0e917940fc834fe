#pragma once

#include <string>

#include "platform/text.hpp"

// A private view of the file system. Nothing on the disk changes.
namespace cudaenv {

/// From here on, mounts are seen by this process and its children alone. It needs no root. Throws
/// if the system refuses.
void enter_private_mounts();

/// Shows `directory` without the entries in `hidden`, and with a link named `name` to `target`. The
/// other entries are the real ones; no new one can be made.
void edit_directory_view(const std::string& directory, const Strings& hidden,
                         const std::string& name, const std::string& target);

/// Makes a directory or a file look empty.
void cover(const std::string& path);

}  // namespace cudaenv
