// The driver was updated and the machine has not been restarted, or nvidia-smi fails otherwise.
#include "doctor/checks/all.hpp"

namespace cudaenv {

void check_driver_skew(const Examination& seen, Findings& findings) {
  const Driver& driver = seen.driver;
  const bool differ = !driver.spelled.empty() && !driver.library_version.empty() &&
                      driver.library_version != driver.spelled;
  if (differ || contains(driver.trouble, "version mismatch")) {
    findings.push_back(
        {"driver-skew", Severity::error,
         cat("the kernel's NVIDIA module (", driver.spelled, ") and the driver's libraries",
             differ ? cat(" (", driver.library_version, ")") : "",
             " differ, so no CUDA program can run"),
         "sudo reboot"});
  } else if (!driver.trouble.empty()) {
    // With no module loaded this may be a build machine that merely has the driver's tools.
    findings.push_back({"driver", driver.spelled.empty() ? Severity::note : Severity::warning,
                        cat("nvidia-smi failed: ", driver.trouble), "sudo dmesg | grep NVRM"});
  }
}

}  // namespace cudaenv
