#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "config/settings.hpp"
#include "core/context.hpp"
#include "core/environment.hpp"
#include "core/selection.hpp"

namespace cudaenv {

/// Set by `init --msvc`: the hook then applies the toolkit's Visual Studio too.
inline constexpr std::string_view with_msvc_variable = "CUDAENV_WITH_MSVC";

enum class Occasion : std::uint8_t { start, change };

struct HookResult {
  Changes changes;
  /// Empty unless the selection is another than at the last run.
  Warnings warnings;
  std::optional<Error> error;
  std::string pin{};  ///< if one has newly selected `entry`
  const Entry* entry = nullptr;
};

/// Takes back what the hook did before and applies what is selected now. A selection that cannot be
/// used gets the placeholder home. `warnings` are reported along with the selection's own.
HookResult run_hook(const Context& context, Index& index, const Settings& settings,
                    Occasion occasion, Warnings warnings);

/// PATH with the shims in front, and the manager's directory too if `cudaenv` is not found without.
std::string path_with_shims(const Index& index, const Variables& variables);

}  // namespace cudaenv
