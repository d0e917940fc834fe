// The toolkit does not compile for a GPU of this machine.
#include "doctor/checks/all.hpp"
#include "probe/targets.hpp"

namespace cudaenv {

void check_gpu(const Examination& seen, Findings& findings) {
  std::vector<Version> done;
  for (const auto& gpu : seen.driver.gpus) {
    if (gpu.capability.empty() || has(done, gpu.capability)) continue;
    done.push_back(gpu.capability);
    const Verdict verdict = fit_gpu(seen.toolkit->version, gpu.capability);
    if (verdict.severity == Severity::fine) continue;
    const std::vector<Target> both{gpu_target(gpu.capability), driver_target(seen.driver)};
    const std::vector<Version> fits = known_fits(both);
    findings.push_back(
        {"gpu", verdict.severity,
         cat(gpu.name, ": ", verdict.reason,
             ". The toolkits that fit both it and the driver: ", describe_span(fits)),
         fits.empty() ? cat("cudaenv latest --known --for gpu=", gpu.capability.str())
                      : seen.switch_command(newest_known_fit(both, {}))});
  }
}

}  // namespace cudaenv
