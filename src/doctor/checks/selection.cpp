// The selection cannot be read, or names a toolkit that is not installed.
#include "doctor/checks/all.hpp"

namespace cudaenv {

void check_selection(const Examination& seen, Findings& findings) {
  for (const auto& warning : seen.resolution.warnings) {
    const bool is_pin = std::string_view(warning.what()).starts_with("skipped");
    findings.push_back({is_pin ? "skipped-pin" : "unreadable", Severity::warning, warning.what(),
                        "cudaenv local VERSION"});
  }
  if (!seen.resolution.error) return;
  const std::string message = seen.resolution.error->what();
  if (seen.resolution.is_unreadable()) {
    findings.push_back({"bad-selection", Severity::error, message, "cudaenv local VERSION"});
  } else {
    findings.push_back({"not-installed", Severity::error, message,
                        cat("cudaenv install ", seen.resolution.selection.request.str())});
  }
}

}  // namespace cudaenv
