#pragma once

#include <optional>

#include "core/index.hpp"
#include "doctor/finding.hpp"

namespace cudaenv {

/// A compiler that nvcc is given, and by what.
struct NamedCompiler {
  std::string name;  ///< as it is written there
  std::string reason;
  Fix undo{};              ///< takes the reason away
  std::string variable{};  ///< or else this has to name one that fits
};

struct HostCompilerReport {
  std::string description;  ///< which compiler nvcc gets, and why
  std::optional<Finding> finding{};
  Version
      older_than_clash{};  ///< if nvcc allows it and the two fail: the newest gcc to use instead
};

/// For a call of nvcc with no `-ccbin` of its own, or with `named`. `through_shim` is false for
/// `system`, where nvcc is left alone.
HostCompilerReport examine_host_compiler(const Context& context, const Index& index,
                                         const Entry& entry, bool through_shim,
                                         const std::optional<NamedCompiler>& named = {});

/// The `-ccbin` in a variable of flags.
std::optional<NamedCompiler> compiler_in_flags(const std::string& name, const Variables& variables);

}  // namespace cudaenv
