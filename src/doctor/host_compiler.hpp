#pragma once

#include <optional>
#include <string>

#include "doctor/examination.hpp"

namespace cudaenv {

struct HostCompilerReport {
  std::string description;  ///< which compiler nvcc gets, and why
  std::optional<Finding> finding{};
};

/// For a call of nvcc with no `-ccbin`. `through_shim` is false for `system`, where nvcc is left
/// alone.
HostCompilerReport examine_host_compiler(const Context& context, const Index& index,
                                         const Entry& entry, bool through_shim);

}  // namespace cudaenv
