#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "compat/frameworks.hpp"
#include "compat/verdict.hpp"
#include "core/context.hpp"
#include "core/index.hpp"
#include "probe/applications.hpp"

// What `--for` chooses a toolkit for.
namespace cudaenv {

struct Target {
  std::string label;  ///< such as `MATLAB R2019a`
  std::function<Verdict(const Version& toolkit)> fit;
  Version exact{};       ///< the one series that it takes, which the table may not know
  std::string header{};  ///< one that an installed toolkit must have
  std::optional<Driver> driver{};
  Version gpu{};
  AddOns add_ons{};  ///< those that it needs beside the toolkit
};

/// The words that `--for` takes.
Strings target_kinds();

/// `typed` holds values of `--for`, which may be joined by commas. Throws if one cannot be read, or
/// means something that this machine lacks.
std::vector<Target> read_targets(const Strings& typed, const Context& context);

/// The release that the verdicts want for an installed toolkit.
Version release_of(const Entry& entry);

/// The known toolkits that start with `prefix` and fit every target, oldest first.
std::vector<Version> known_fits(const std::vector<Target>& targets, const Version& prefix = {});

/// The newest of them: a series if all its updates fit, else a release.
/// Throws if there is none, naming the two targets that clash.
Version newest_known_fit(const std::vector<Target>& targets, const Version& prefix);

/// Null if no installed toolkit fits.
const Entry* newest_installed_fit(const std::vector<Target>& targets, const Request& request,
                                  const Index& index);

/// Why an installed toolkit does not fit, by the first target that it fails. Empty if it fits.
std::string objection_to(const Entry& entry, const std::vector<Target>& targets, const Index& index,
                         Severity tolerated);

/// Such as `MATLAB R2019a (10.0) and driver 418.39 (7.5 to 10.1)`.
std::string describe_targets(const std::vector<Target>& targets);

Target driver_target(const Driver& driver);
Target gpu_target(const Version& capability);
Target matlab_target(const Matlab& matlab);
Target framework_target(const Framework& framework);
Target clang_target(const Version& clang);

}  // namespace cudaenv
