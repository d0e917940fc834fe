#pragma once

#include <vector>

#include "cli/command.hpp"
#include "install/installer.hpp"

// What `install` and `lock` have in common.
namespace cudaenv {

/// `--source`, `--profile`, `--with` and `--offline`.
std::vector<Flag> wish_flags();

/// Whether any flag says what the toolkit is to be made of.
bool shapes_toolkit(const Arguments& arguments);

/// Throws for `system`, and for a name that does not start with a version.
Wish read_wish(App& app, const Site& site, const Arguments& arguments, const Selection& selection);

/// Runs `action`. If the user chose no source, NVIDIA's cannot be reached and a conda client is
/// there, says so and runs it again with conda-forge.
void with_fallback(const Site& site, Wish wish, const std::function<void(const Wish&)>& action);

}  // namespace cudaenv
