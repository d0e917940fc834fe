#include "probe/python.hpp"

#include "core/log.hpp"
#include "core/probing.hpp"
#include "core/selection.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

/// conda's list outlives its environments, and another user can take the place of one that was
/// below a directory such as /tmp.
bool is_exposed(std::string path) {
  for (; parent_of(path) != path; path = parent_of(path)) {
    const std::uint32_t owner = file_status(path, Links::keep).value_or(FileStatus{}).owner;
    if (owner != user_id() && owner != 0 && is_world_writable(parent_of(path))) return true;
  }
  return false;
}

}  // namespace

Strings conda_environments(const Context& context) {
  const std::string home = context.user_home();
  Strings found{context.variables.get("CONDA_PREFIX")};
  if (!home.empty()) {
    for (const auto& line : lines(readable_text(join_path(home, ".conda/environments.txt")))) {
      const std::string listed_path(trim(line));
      if (is_absolute(listed_path) && if_readable([&] {
            return !is_world_writable(listed_path) && !is_exposed(listed_path) &&
                   !is_exposed(resolved(listed_path));
          })) {
        found.push_back(listed_path);
      }
    }
  }
  Strings bases{context.variables.get("MAMBA_ROOT_PREFIX"), context.system_path("/opt/conda")};
  add_places(bases, home,
             "anaconda3 miniconda3 miniforge3 mambaforge micromamba .conda .local/share/mamba");
  for (const auto& base : bases) add_places(found, base, ". envs/*");
  std::erase_if(found, [](const std::string& path) { return !is_absolute(path); });
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

Strings package_directories(const std::string& prefix) {
  Strings found;
  add_places(found, prefix, conventions.python_packages);
  return found;
}

Strings python_environments(const Context& context) {
  Strings found;
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) {
    const std::string prefix = context.variables.get(name);
    if (found.empty() && is_absolute(prefix)) found.push_back(prefix);
  }
  const auto venv = context.directory.empty() ? std::nullopt : nearest_venv(context);
  if (venv && !has(found, *venv)) found.push_back(*venv);
  return found;
}

Strings wheel_libraries(const Context& context) {
  Strings found;
  for (const auto& prefix : python_environments(context)) {
    for (const auto& packages : package_directories(prefix)) {
      add_places(found, packages, "nvidia/*/lib");
    }
  }
  return found;
}

Libraries libraries_for(const Settings& settings, const Context& context) {
  const std::string& rule = settings["library_path"].value;
  if (rule != "auto") return rule == "always" ? Libraries::set : Libraries::leave_out;
  const Strings wheels = wheel_libraries(context);
  if (wheels.empty()) return Libraries::set;
  log::debug("leaving LD_LIBRARY_PATH and CUDA_ROOT out because of ", wheels.front());
  return Libraries::leave_out;
}

}  // namespace cudaenv
