#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cudaenv {

/// Whether a file of this name says what a Python or Julia project is to install.
bool lists_packages(std::string_view name);

/// A package in such a file that brings CUDA's libraries with it. A file that is broken,
/// unreadable, or larger than 1 MiB (a lock, 32 MiB) names none, and the debug log says so.
std::optional<std::string> cuda_package_in(const std::string& path);

}  // namespace cudaenv
