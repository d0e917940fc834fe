#pragma once

#include <string>

#include "doctor/examination.hpp"

namespace cudaenv {

/// Builds a small kernel with `nvcc` in the environment `variables`, and runs it. Adds what was
/// really used as a note, and whatever went wrong.
void compile_trial(const std::string& nvcc, const Variables& variables,
                   const Examination& examination, Findings& findings);

}  // namespace cudaenv
