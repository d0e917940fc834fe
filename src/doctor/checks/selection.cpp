// The selection cannot be read, or names a toolkit that is not installed.
#include "doctor/checks/all.hpp"

namespace cudaenv {

void check_selection(const Examination& seen, Findings& findings) {
  const Resolution& resolution = seen.resolution;
  for (const auto& warning : resolution.warnings) {
    const bool is_pin = std::string_view(warning.what()).starts_with("skipped");
    findings.push_back(
        {is_pin ? Code::skipped_pin : Code::unreadable, Severity::warning, warning.what(),
         to_say(is_pin ? "Move the project to a directory of your own."
                       : "Have that toolkit made readable, or pin the one that is used.")});
  }
  if (resolution.yields_to && !resolution.selection.is_system()) {
    findings.push_back({Code::shadowed, Severity::note,
                        cat("the global selection gives way to ", *resolution.yields_to,
                            ", which was put on PATH after it")});
  }
  if (!resolution.error) return;
  const Error& error = *resolution.error;
  findings.push_back(
      {resolution.is_unreadable() ? Code::bad_selection : Code::not_installed, Severity::error,
       error.what(),
       error.fix().empty() ? to_say("Make that file readable, or remove it.") : error.fix()});
}

}  // namespace cudaenv
