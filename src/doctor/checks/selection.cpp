// The selection cannot be read, or names a toolkit that is not installed.
#include "doctor/checks/all.hpp"

namespace cudaenv {

void check_selection(const Examination& seen, Findings& findings) {
  for (const auto& warning : seen.warnings) {
    findings.push_back({"skipped-pin", Severity::warning, warning.what(), "cudaenv local VERSION"});
  }
  if (!seen.selection_error) return;
  const std::string message = seen.selection_error->what();
  if (!seen.selection) {
    findings.push_back({"bad-selection", Severity::error, message, "cudaenv local VERSION"});
  } else {
    findings.push_back({"not-installed", Severity::error, message,
                        cat("cudaenv install ", seen.selection->request.str())});
  }
}

}  // namespace cudaenv
