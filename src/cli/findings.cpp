#include "cli/findings.hpp"

namespace cudaenv {
namespace {

std::string severity_name(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

}  // namespace

int settle(App& app, Findings& findings) {
  const Strings about_mixing = words(
      "bad-variable ccache foreign-headers hard-coded lock-differs mixed-toolkit no-hook "
      "older-library other-toolkit shadowed shims-off-path stale-build");
  for (auto& finding : findings) {
    if (finding.severity == Severity::warning && has(about_mixing, finding.code) &&
        app.settings().is_on("strict")) {
      finding.severity = Severity::error;
    }
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);
  return !findings.empty() && findings.front().severity == Severity::error ? 1 : 0;
}

Strings rows_of(const Findings& findings) {
  Strings rows;
  for (const auto& finding : findings) {
    rows.push_back(cat("\n", severity_name(finding.severity), "[", finding.code,
                       "]: ", replace_all(finding.message, "\n", "\n    ")));
    if (!finding.fix.empty()) rows.push_back(cat("  fix: ", finding.fix));
  }
  return rows;
}

Json json_of(const Findings& findings) {
  std::vector<Json> objects;
  for (const auto& [code, severity, message, fix] : findings) {
    objects.push_back(Json::object({{"code", code},
                                    {"severity", severity_name(severity)},
                                    {"message", Json::lossy(message)},
                                    {"fix", Json::lossy(fix)}}));
  }
  return Json::array(objects);
}

}  // namespace cudaenv
