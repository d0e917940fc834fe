#pragma once

#include <optional>
#include <string>

#include "config/settings.hpp"
#include "core/context.hpp"
#include "core/environment.hpp"

// Python and conda environments, found without running anything in them.
namespace cudaenv {

Strings conda_environments(const Context& context);

/// The `site-packages` directories of the environment at `prefix`.
Strings package_directories(const std::string& prefix);

/// The active Python environment, then the nearest `.venv`.
Strings python_environments(const Context& context);

/// The library directories of NVIDIA's wheels in those environments.
Strings wheel_libraries(const Context& context);

/// Applies the setting `library_path`.
Libraries libraries_for(const Settings& settings, const Context& context);

}  // namespace cudaenv
