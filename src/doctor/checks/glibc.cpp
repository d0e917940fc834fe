// The C library's headers and the toolkit's clash, and no home is in use to reconcile them.
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"
#include "probe/headers.hpp"

namespace cudaenv {
namespace {

/// Distributions and users cure the clash by adding `noexcept` to the toolkit's declaration.
bool is_patched(const GlibcClash& clash, const Examination& seen) {
  const std::string header = read_or_empty(seen.file("include/crt/math_functions.h").value_or(""));
  return contains(line_after(header, cat(" ", clash.functions.front(), "(double x)")).value_or(""),
                  "noexcept");
}

}  // namespace

void check_glibc(const Examination& seen, Findings& findings) {
  const Version glibc = glibc_version(seen.context);
  if (glibc.empty() || seen.is_selected()) return;
  for (const auto& clash : facts().glibc) {
    if (clash.functions.empty() || !clash.glibc.holds(glibc) ||
        !clash.cuda.holds(seen.toolkit->version) || is_patched(clash, seen)) {
      continue;
    }
    findings.push_back(
        {Code::glibc, Severity::error,
         cat("CUDA ", seen.toolkit->name, " and glibc ", glibc.str(),
             " do not go together: ", clash.symptom, ". They do once cudaenv selects that toolkit"),
         seen.to_select(seen.index.request_for(*seen.toolkit))});
    return;
  }
}

}  // namespace cudaenv
