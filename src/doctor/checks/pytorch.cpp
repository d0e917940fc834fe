// PyTorch would not build extensions with this toolkit.
#include "doctor/checks/all.hpp"
#include "probe/applications.hpp"

namespace cudaenv {

void check_pytorch(const Examination& seen, Findings& findings) {
  const auto built_for = find_torch(seen.context);
  if (!built_for || built_for->empty()) return;
  const Verdict verdict = fit_torch(seen.toolkit->version, *built_for);
  if (verdict.severity == Severity::fine) return;
  const bool is_there = seen.index.find(by_number(*built_for)) != nullptr;
  findings.push_back(
      {"pytorch", verdict.severity, verdict.reason,
       cat(is_there ? "" : "cudaenv install --for torch && ", seen.select_command("--for torch"))});
}

}  // namespace cudaenv
