// Another nvcc comes before the selected one on PATH.
#include "core/system_tool.hpp"
#include "core/tools.hpp"
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"

namespace cudaenv {

void check_shadowed(const Examination& seen, Findings& findings) {
  if (!seen.is_selected()) return;
  Strings all;
  for (const auto& directory : search_path(seen.context.variables)) {
    const std::string nvcc = nvcc_in(directory);
    if (can_run(nvcc) && !has(all, nvcc) && !is_ccache(resolved(nvcc))) all.push_back(nvcc);
  }
  if (all.empty() || seen.index.owns(real_path(all.front()).value_or(""))) return;
  const Entry* first = owner_of(all.front(), seen.index);
  if (is_same_toolkit(first, *seen.toolkit)) return;
  // An environment that was activated later is meant to beat the global selection.
  const bool is_global = seen.resolution.selection.source == Selection::Source::global;
  findings.push_back(
      {"shadowed", is_global ? Severity::warning : Severity::error,
       cat("`nvcc` is not the selected CUDA ", seen.toolkit->name, ". In the order of PATH:\n",
           join(all, "\n")),
       is_global ? seen.select_command(seen.toolkit->name) + " && " + seen.environment_command()
                 : seen.environment_command()});
}

}  // namespace cudaenv
