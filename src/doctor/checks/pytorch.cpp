// PyTorch would not build extensions with this toolkit.
#include "doctor/checks/all.hpp"
#include "probe/applications.hpp"
#include "probe/installed_frameworks.hpp"

namespace cudaenv {

void check_pytorch(const Examination& seen, Findings& findings) {
  const auto torch = find_framework("torch", seen.context);
  if (!torch) return;
  const Version* built_for = &torch->framework.built;
  const Verdict verdict = fit_framework(seen.toolkit->version, torch->framework);
  if (verdict.severity == Severity::fine) return;
  const bool is_there = seen.index.find(by_number(*built_for)) != nullptr;
  findings.push_back(
      {"pytorch", verdict.severity, verdict.reason,
       cat(is_there ? "" : "cudaenv install --for torch && ", seen.select_command("--for torch"))});
}

}  // namespace cudaenv
