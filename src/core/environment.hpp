#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/index.hpp"
#include "core/selection.hpp"
#include "core/toolkit_path.hpp"
#include "platform/variables.hpp"

namespace cudaenv {

/// Whether to set LD_LIBRARY_PATH and CUDA_ROOT, which override the CUDA inside Python wheels.
enum class Libraries : std::uint8_t { leave_out, set };

/// What makes every tool use the resolution's toolkit and no other: the one definition for shims,
/// `exec`, `env`, the hook and modulefiles. Applying it twice changes nothing, and applying it over
/// another toolkit's leaves nothing of that one's home. An error gets the placeholder home.
Changes activate(const Resolution& resolution, const Context& context, const Index& index,
                 Libraries libraries, Look look = Look::everywhere);

/// A context with an empty environment, for files that are read in another one.
inline Context blank_context(const Root& root) {
  return {root, Variables({"PATH="})};
}

/// Every variable that `activate` may change, and whether one holds a list of directories.
Strings managed_variables();
bool is_list_variable(std::string_view name);

/// PATH with `directories` in front, in place of the root's other directories. A directory whose
/// nvcc is ccache stays ahead of them.
std::string path_with(const Strings& directories, const Index& index, const Variables& variables,
                      Look look);

}  // namespace cudaenv
