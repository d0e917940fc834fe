#pragma once

#include <vector>

#include "cli/command.hpp"
#include "install/installer.hpp"

// What `install` and `lock` have in common.
namespace cudaenv {

Flag source_flag();

/// `--source`, `--profile`, `--with` and `--offline`.
std::vector<Flag> install_flags();

/// Whether any flag says what the toolkit is to be made of.
bool shapes_toolkit(const Arguments& arguments);

/// Throws for `system`, and for a name that does not start with a version.
InstallRequest read_install_flags(App& app, const InstallContext& install,
                                  const Arguments& arguments, const Selection& selection);

void print_components(const Components& components);

/// Runs `action`. If the user chose no source, NVIDIA's cannot be reached and a conda client is
/// there, says so and runs it again with conda-forge.
void with_fallback(const InstallContext& install, InstallRequest desired,
                   const std::function<void(const InstallRequest&)>& action);

}  // namespace cudaenv
