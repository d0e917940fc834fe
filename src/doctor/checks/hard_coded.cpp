// A build file spells out a toolkit, and so escapes the selection.
#include "core/environment.hpp"

#include <map>
#include "core/probing.hpp"
#include "doctor/checks/all.hpp"
#include "probe/spelled_paths.hpp"

namespace cudaenv {
namespace {

/// The variables that lead to the home under the selection.
Strings variables_of_pin(const Examination& seen) {
  Strings names;
  for (const auto& [name, value] :
       activate(seen.resolution, seen.context, seen.index, compiler_libraries())) {
    if (value && !is_list_variable(name) && !is_flag_variable(name)) names.push_back(name);
  }
  return names;
}

}  // namespace

void check_hard_coded(const Examination& seen, Findings& findings) {
  if (on_windows || !seen.is_selected()) return;
  const Strings variables = variables_of_pin(seen);
  Strings toolkits;
  for (const auto& entry : seen.index.entries) append(toolkits, entry.own_roots.items());
  const auto is_selected = [&](const SpelledPath& spelled) {
    const std::string path = has(toolkits, spelled.directory)
                                 ? spelled.directory
                                 : seen.context.system_path(spelled.directory);
    return (seen.toolkit->own_roots.has(path) && !read_link(path)) ||
           same_file(path, seen.toolkit->toolkit) ||
           same_file(path, seen.index.home(seen.toolkit->name));
  };

  // By whether `--isolate` cures them, the places and the fix for the first.
  std::map<bool, std::pair<Strings, Fix>> groups;
  for (const auto& path : seen.traits().build_files) {
    for (const auto& spelled :
         spelled_paths(base_name(path), readable_text(path), toolkits, variables)) {
      if (is_selected(spelled)) continue;
      const bool is_curable = spelled.directory == "/usr/local/cuda";
      auto& [places, fix] = groups[is_curable];
      places.push_back(cat(below(seen.project(), path).value_or(path), ":",
                           std::to_string(spelled.line),
                           is_curable ? "" : cat(" (", spelled.directory, ")")));
      if (!fix.empty()) continue;
      fix = is_curable ? to_run_cudaenv("exec --isolate", build_command_for(base_name(path)))
                       : to_say(
                             "Write $CUDA_HOME there. `cudaenv exec --isolate` would only hide "
                             "that toolkit.");
    }
  }
  for (const auto& [is_curable, group] : groups) {
    findings.push_back({Code::hard_coded, Severity::warning,
                        cat("the build spells out ",
                            is_curable ? "/usr/local/cuda, which is not" : "a toolkit other than",
                            " CUDA ", seen.toolkit->name, ", at ", some_of(group.first)),
                        group.second});
  }
}

}  // namespace cudaenv
