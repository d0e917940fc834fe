#pragma once

#include <string>
#include <vector>

#include "compat/verdict.hpp"

namespace cudaenv {

struct Finding {
  std::string code;
  Severity severity = Severity::note;
  std::string message;
  std::string fix;  ///< a command to paste
};
using Findings = std::vector<Finding>;

}  // namespace cudaenv
