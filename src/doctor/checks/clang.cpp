// clang cannot compile CUDA with this toolkit.
#include "doctor/checks/all.hpp"
#include "probe/applications.hpp"
#include "probe/targets.hpp"

namespace cudaenv {

void check_clang(const Examination& seen, Findings& findings) {
  const auto version = find_clang(seen.context);
  if (!version) return;
  const Target clang = clang_target(*version);
  if (const Verdict verdict = clang.fit(seen.toolkit->version);
      verdict.severity != Severity::fine) {
    findings.push_back(
        {"clang", verdict.severity, cat("if you compile CUDA with clang: ", verdict.reason),
         known_fits({clang}).empty() ? "sudo apt install clang"
                                     : seen.switch_command(newest_known_fit({clang}, {}))});
  }
  if (seen.file(join_path("include", clang.header))) return;
  findings.push_back(
      {"clang", Severity::warning,
       cat("if you compile CUDA with clang: it needs cuRAND's headers, which CUDA ",
           seen.toolkit->name, " lacks"),
       cat("cudaenv install ",
           seen.toolkit->standing == Standing::installed ? seen.toolkit->name
                                                         : seen.toolkit->version.series().str(),
           " --with curand")});
}

}  // namespace cudaenv
