// The toolkit is newer than the driver.
#include "doctor/checks/all.hpp"
#include "probe/targets.hpp"

namespace cudaenv {

void check_driver(const Examination& seen, Findings& findings) {
  const Verdict verdict = fit_driver(release_of(*seen.toolkit), seen.driver);
  const Version reach = seen.driver.newest_cuda;
  if (verdict.severity >= Severity::warning) {
    const std::vector<Version> fits = known_fits({driver_target(seen.driver)});
    findings.push_back(
        {"driver", verdict.severity,
         cat(verdict.reason, fits.empty() ? "" : ". The newest toolkit that fits is ",
             fits.empty() ? "" : fits.back().series().str()),
         fits.empty() ? "sudo apt install nvidia-driver"
                      : seen.switch_command(newest_known_fit({driver_target(seen.driver)}, {}))});
  } else if (verdict.severity == Severity::note) {
    findings.push_back({"driver", Severity::note, verdict.reason, "cudaenv doctor --compile"});
  } else if (!reach.empty() && reach != seen.toolkit->version.series()) {
    findings.push_back(
        {"driver", Severity::note,
         cat("nvidia-smi says CUDA ", reach.str(), " and nvcc says ",
             seen.toolkit->version.series().str(),
             ". That is healthy: the first is the newest that the driver runs, not a toolkit"),
         ""});
  }
}

}  // namespace cudaenv
