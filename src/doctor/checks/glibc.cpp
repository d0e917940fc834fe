// The C library's headers and the toolkit's clash.
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"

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
  // The headers are what nvcc meets, and a static program cannot ask the library itself.
  const std::string features =
      join(words(read_or_empty(seen.context.system_path("/usr/include/features.h")), " \t"), " ");
  const auto minor = Version::after(features, "#define __GLIBC_MINOR__ ");
  if (!minor) return;
  const Version glibc{2, (*minor)[0]};
  const auto clashes_with = [&](const Version& toolkit) {
    return [&glibc, toolkit](const GlibcClash& clash) {
      return clash.glibc.holds(glibc) && clash.cuda.holds(toolkit);
    };
  };
  for (const auto& clash : facts().glibc) {
    if (!clashes_with(seen.toolkit->version)(clash)) continue;
    // A home has a header that cures these.
    const bool is_curable = !clash.functions.empty();
    if (is_curable && (seen.is_selected() || is_patched(clash, seen))) continue;
    const std::string message = cat("CUDA ", seen.toolkit->name, " and glibc ", glibc.str(),
                                    " do not go together: ", clash.symptom);
    const bool is_sure = !clash.unverified && facts().of(seen.toolkit->version) != nullptr;
    const Severity severity = is_sure ? Severity::error : Severity::warning;
    if (is_curable) {
      findings.push_back({"glibc", severity,
                          message + ". They do once cudaenv selects that toolkit",
                          seen.select_command(seen.index.selector(seen.toolkit))});
      continue;
    }
    std::vector<Version> clear = known_toolkits();
    std::erase_if(clear, [&](const Version& each) {
      return std::ranges::any_of(facts().glibc, [&](const GlibcClash& other) {
        return other.functions.empty() && clashes_with(each)(other);
      });
    });
    if (clear.empty()) continue;
    const bool is_too_old = clash.cuda.to.empty();
    const Version cure = (is_too_old ? clear.back() : clear.front()).series();
    findings.push_back({"glibc", severity,
                        cat(message, ". The ", is_too_old ? "newest" : "oldest",
                            " toolkit without such a clash is ", cure.str()),
                        seen.switch_command(cure)});
  }
}

}  // namespace cudaenv
