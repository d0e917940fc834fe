#pragma once

#include "doctor/examination.hpp"

// Every check. NAME.cpp defines check_NAME(). The second group runs only when there is a toolkit.
// clang-format off
#define CUDAENV_MACHINE_CHECKS(X) \
  X(selection) \
  X(bad_variable) \
  X(driver_skew) \
  X(stubs) \
  X(wheel_shadowed) \
  X(lock)
#define CUDAENV_TOOLKIT_CHECKS(X) \
  X(setup) \
  X(damaged_home) \
  X(shadowed) \
  X(mixed_toolkit) \
  X(foreign_headers) \
  X(libraries) \
  X(stale_build) \
  X(hard_coded) \
  X(ccache) \
  X(host_compiler) \
  X(glibc) \
  X(driver) \
  X(gpu) \
  X(pytorch) \
  X(clang) \
  X(matlab) \
  X(nvvp) \
  X(vs_integration)
// clang-format on

namespace cudaenv {

#define CUDAENV_DECLARE(name) void check_##name(const Examination& seen, Findings& findings);
CUDAENV_MACHINE_CHECKS(CUDAENV_DECLARE)
CUDAENV_TOOLKIT_CHECKS(CUDAENV_DECLARE)
#undef CUDAENV_DECLARE

}  // namespace cudaenv
