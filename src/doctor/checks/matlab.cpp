// mexcuda wants another toolkit.
#include "doctor/checks/all.hpp"
#include "probe/applications.hpp"

namespace cudaenv {

void check_matlab(const Examination& seen, Findings& findings) {
  const auto matlab = find_matlab(seen.context);
  if (!matlab || matlab->cuda.empty()) return;
  const Verdict verdict = fit_matlab(seen.toolkit->version, matlab->release, matlab->cuda);
  if (verdict.severity == Severity::fine) return;
  findings.push_back(
      {"matlab", verdict.severity, verdict.reason, seen.switch_command(matlab->cuda)});
}

}  // namespace cudaenv
