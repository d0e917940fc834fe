#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "core/toolkit_path.hpp"
#include "platform/variables.hpp"

namespace cudaenv {

/// Whether to set LD_LIBRARY_PATH and CUDA_ROOT, which override the CUDA inside Python wheels.
enum class Libraries : std::uint8_t { leave_out, set };

/// What makes every tool use the home of this name and no other toolkit: the one definition for
/// shims, `exec`, `env` and the hook. Applying it twice changes nothing, and applying it over
/// another home's leaves nothing of that home.
Changes environment_for(std::string_view home_name, const Index& index, const Variables& variables,
                        Libraries libraries, Look look);

/// The same for an empty environment, for files that are read in another one.
Changes standalone_environment(std::string_view home_name, const Index& index, Libraries libraries);

/// What takes every home out of the environment.
Changes environment_without_homes(const Index& index, const Variables& variables);

/// Every variable that `environment_for` may change, and whether one holds a list of directories.
Strings managed_variables();
bool is_list_variable(std::string_view name);

/// PATH with `directories` in front, in place of the root's other directories. A directory whose
/// nvcc is ccache stays ahead of them.
std::string path_with(const Strings& directories, const Index& index, const Variables& variables,
                      Look look);

}  // namespace cudaenv
