// nvidia-smi and nvcc show different versions, which worries people.
#include "doctor/checks/all.hpp"
#include "probe/targets.hpp"

namespace cudaenv {

void check_driver(const Examination& seen, Findings& findings) {
  const Version reach = seen.driver.newest_cuda;
  const Version series = seen.toolkit->version.series();
  if (reach.empty() || reach == series ||
      fit_driver(release_of(*seen.toolkit), seen.driver).severity != Severity::fine) {
    return;
  }
  findings.push_back(
      {Code::driver, Severity::note,
       cat("nvidia-smi says CUDA ", reach.str(), " and nvcc says ", series.str(),
           ". That is healthy: the first is the newest that the driver runs, not a toolkit")});
}

}  // namespace cudaenv
