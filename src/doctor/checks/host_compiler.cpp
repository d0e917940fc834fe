// nvcc would refuse the host compiler that it gets.
#include "doctor/host_compiler.hpp"
#include "doctor/checks/all.hpp"

namespace cudaenv {

void check_host_compiler(const Examination& seen, Findings& findings) {
  if (auto finding =
          examine_host_compiler(seen.context, seen.index, *seen.toolkit, seen.is_selected())
              .finding) {
    findings.push_back(std::move(*finding));
  }
}

}  // namespace cudaenv
