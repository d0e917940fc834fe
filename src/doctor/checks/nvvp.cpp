// The Visual Profiler has no Java to run on.
#include "core/system_tool.hpp"
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"

namespace cudaenv {

void check_nvvp(const Examination& seen, Findings& findings) {
  const Variables& variables = seen.context.variables;
  if (!seen.toolkit->tool_path("nvvp") || seen.file("jre") || seen.file("libnvvp/jre") ||
      find_on_path("java", variables) ||
      (!variables.get("JAVA_HOME").empty() && is_directory(variables.get("JAVA_HOME")))) {
    return;
  }
  findings.push_back({"nvvp", Severity::note,
                      "the Visual Profiler, nvvp, needs a Java 8 runtime, and there is none",
                      "sudo apt install openjdk-8-jre"});
}

}  // namespace cudaenv
