// clang cannot compile CUDA without cuRAND's headers.
#include "doctor/checks/all.hpp"
#include "doctor/demands.hpp"

namespace cudaenv {

void check_clang(const Examination& seen, Findings& findings) {
  const auto clang = clang_of(seen);
  if (!clang || seen.file(join_path("include", clang_target(clang->version).header))) return;
  const Entry& toolkit = *seen.toolkit;
  const bool is_ours = toolkit.standing == Standing::installed;
  const std::string name = cat(toolkit.version.series().str(), "-curand");
  // A toolkit that cudaenv did not install cannot grow, and would still win a tie by a newer nvcc.
  const Fix fix = is_ours ? to_run_cudaenv("install", {toolkit.plain_name(), "--with", "curand"})
                          : to_run_cudaenv("install", {toolkit.version.series().str(), "--with",
                                                       "curand", "--name", name}) +
                                seen.to_select(by_name(name));
  findings.push_back({Code::clang, clang->is_used ? Severity::warning : Severity::note,
                      cat(clang->is_used ? "clang" : "if you compile CUDA with clang: it",
                          " needs cuRAND's headers, which CUDA ", toolkit.name, " lacks"),
                      clang->is_used ? fix : Fix{}});
}

}  // namespace cudaenv
