#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "compat/driver.hpp"
#include "compat/facts.hpp"

// Whether a toolkit fits something else: the one definition for `doctor` and for `--for`. A release
// that the table does not know, or a fact that is unverified, gives at most a warning.
namespace cudaenv {

enum class Severity : std::uint8_t { fine, note, warning, error };

struct Verdict {
  Severity severity = Severity::fine;
  std::string reason{};
  bool cannot_run = false;
};

/// `toolkit` is a release such as 12.4.1 where that is known, else nvcc's version or the series.
Verdict fit_driver(const Version& toolkit, const Driver& driver);
Verdict fit_gpu(const Version& toolkit, const Version& capability);
Verdict fit_clang(const Version& toolkit, const Version& clang);
Verdict fit_matlab(const Version& toolkit, const std::string& release, const Version& wanted);
Verdict fit_torch(const Version& toolkit, const Version& built_for);

/// Every release and series in the tables, oldest first.
std::vector<Version> known_toolkits();

/// Such as `11.8 to 12.4`; `none` for none.
std::string describe_span(const std::vector<Version>& toolkits);

}  // namespace cudaenv
