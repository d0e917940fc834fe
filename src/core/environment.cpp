#include "core/environment.hpp"

#include <array>

#include "core/system_tool.hpp"
#include "core/tools.hpp"
#include "platform/files.hpp"

namespace cudaenv {
namespace {

struct Pointer {
  std::string_view variable;
  std::string_view target;  ///< relative to the home
};

/// Setting these unasked has a price, such as CMake's CMP0074 warning, but an inherited one would
/// lead its reader to another toolkit.
constexpr std::array<Pointer, 12> repointed_if_inherited{{
    {"CUDAToolkit_ROOT", ""},
    {"CUDATOOLKIT_ROOT", ""},
    {"CUDA_TOOLKIT_ROOT", ""},
    {"CUDA_TOOLKIT_ROOT_DIR", ""},
    {"CUDA_TOOLKIT_PATH", ""},
    {"CUDA_INSTALL_PATH", ""},
    {"CUDA_DIR", ""},
    {"NVHPC_CUDA_HOME", ""},
    {"EBROOTCUDA", ""},
    {"CUDA_BIN_PATH", "bin"},
    {"CUDA_INC_PATH", "include"},
    {"CUDA_LIB_PATH", conventions.libraries},
}};

constexpr std::array<std::string_view, 3> nvcc_variables{"NVCC", "PYTORCH_NVCC",
                                                         "CUDA_NVCC_EXECUTABLE"};

constexpr std::array<std::string_view, 5> directory_lists{
    "CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "CMAKE_PREFIX_PATH"};

/// `command` with `nvcc` in place of the nvcc that it names; a launcher before it and flags after
/// it stay. Nothing if it names another compiler.
std::optional<std::string> with_nvcc(std::string_view command, std::string_view nvcc) {
  const std::string_view first_word = command.substr(0, command.find(' '));
  const size_t start = is_ccache(first_word) ? std::min(first_word.size() + 1, command.size()) : 0;
  const size_t end = std::min(command.find(" -", start), command.size());
  if (program_name(trim(command.substr(start, end - start), " \"")) != "nvcc") return std::nullopt;
  return cat(command.substr(0, start), nvcc, command.substr(end));
}

std::string with_counterparts(std::string_view list, const std::string& home, const Index& index,
                              Look look) {
  Strings result;
  for (auto& directory : split_list(list)) {
    if (const auto part = toolkit_path(directory, index, look)) {
      directory = join_path(home, part->counterpart);
    }
    result.push_back(std::move(directory));
  }
  return join_list(result);
}

std::optional<std::string> library_path(const std::string& home, const Index& index,
                                        const Variables& variables, Libraries libraries) {
  const std::string ours = join_path(home, "lib64");
  Strings entries;
  if (libraries == Libraries::set) entries.push_back(ours);
  for (auto& directory : split_list(variables.get("LD_LIBRARY_PATH"))) {
    if (const auto part = index.home_part(directory)) {
      // The user may have added a directory of the home, such as CUPTI's.
      if (part->rest == "lib64") continue;
      directory = join_path(home, part->rest);
    }
    entries.push_back(std::move(directory));
  }
  if (entries.empty()) return std::nullopt;
  return join_list(entries);
}

/// How many entries must stay in front because the first nvcc on `path` is ccache.
size_t ccache_reach(const Strings& path, const Index& index, Look look) {
  size_t end = path.size();
  while (look == Look::where_likely && end > 0 && !contains(path[end - 1], "ccache")) --end;
  for (size_t at = 0; at < end; ++at) {
    // A known toolkit is not looked into, since its mount may be dead.
    if (path[at].ends_with("bin") && toolkit_path(path[at], index, Look::nowhere)) return 0;
    const std::string nvcc = nvcc_in(path[at]);
    if (can_run(nvcc)) return is_ccache(resolved(nvcc)) ? at + 1 : 0;
  }
  return 0;
}

/// Where Windows finds a toolkit's programs and DLLs.
Strings windows_directories(const Entry& entry) {
  Strings directories{join_path(entry.toolkit, "bin")};
  if (entry.version[0] >= 13) directories.push_back(join_path(entry.toolkit, "bin/x64"));
  return directories;
}

/// The shims, then the toolkit's own directories, ahead of the entry that NVIDIA's installer made.
std::string windows_path(const Entry& entry, const Index& index, Variables variables, Look look) {
  // Those of the previous toolkit stand just behind the shims. The installer's entry for it stays.
  const auto previous =
      std::ranges::find(index.entries, variables.get("CUDA_HOME"), &Entry::toolkit);
  if (previous != index.entries.end()) {
    const std::string ours =
        join_list({index.root.shims(), join_list(windows_directories(*previous)), ""});
    std::string path = replace_all(variables.get("PATH") + list_separator, ours, "");
    if (path.ends_with(list_separator)) path.pop_back();
    variables.set("PATH", path);
  }
  Strings directories = windows_directories(entry);
  directories.insert(directories.begin(), index.root.shims());
  return path_with(directories, index, variables, look);
}

Changes environment_for(std::string_view home_name, const Index& index, const Variables& variables,
                        Libraries libraries, Look look) {
  const std::string home = index.home(home_name);
  const std::string bin = join_path(home, "bin");
  const std::string nvcc = nvcc_in(bin);

  Changes changes;
  changes.reserve(12);
  const Entry* in_place = on_windows ? index.named(home_name) : nullptr;
  if (in_place != nullptr) {
    changes.push_back({"PATH", windows_path(*in_place, index, variables, look)});
    changes.push_back(
        {cat("CUDA_PATH_V", replace_all(in_place->version.series().str(), ".", "_")), home});
  } else {
    changes.push_back({"PATH", path_with({bin, index.root.shims()}, index, variables, look)});
  }
  changes.push_back({"CUDA_HOME", home});
  changes.push_back({"CUDA_PATH", home});
  changes.push_back({"MW_NVCC_PATH", bin});
  const std::string compiler = variables.get("CUDACXX");
  if (auto command = compiler.empty() ? nvcc : with_nvcc(compiler, nvcc)) {
    changes.push_back({"CUDACXX", std::move(command)});
  }

  const bool set = libraries == Libraries::set;
  if (set || variables.find("CUDA_ROOT")) {
    changes.push_back({"CUDA_ROOT", set ? std::optional(home) : std::nullopt});
  }
  if (!on_windows && (set || !variables.get("LD_LIBRARY_PATH").empty())) {
    changes.push_back({"LD_LIBRARY_PATH", library_path(home, index, variables, libraries)});
  }

  for (const auto& [name, target] : repointed_if_inherited) {
    if (variables.find(name)) {
      changes.push_back({std::string(name), join_path(home, target)});
    }
  }
  for (const auto name : nvcc_variables) {
    // A bare `nvcc` already follows PATH, and follows a pin in a subproject too.
    const std::string command = variables.get(name);
    auto ours = has_directory(command) ? with_nvcc(command, nvcc) : std::nullopt;
    if (ours) changes.push_back({std::string(name), std::move(ours)});
  }
  for (const auto name : directory_lists) {
    const std::string list = variables.get(name);
    std::string ours = with_counterparts(list, home, index, look);
    if (ours != list || contains(list, home)) changes.push_back({std::string(name), ours});
  }
  return changes;
}

Changes environment_without_homes(const Index& index, const Variables& variables) {
  const auto in_home = [&](const std::string& path) { return index.home_part(path).has_value(); };
  Changes changes;
  for (const auto& name : managed_variables()) {
    Strings entries = split_list(variables.get(name));
    if (std::erase_if(entries, in_home) == 0) continue;
    changes.push_back({name, entries.empty() ? std::nullopt : std::optional(join_list(entries))});
  }
  return changes;
}

/// The system toolkit's home goes just ahead of `shims/` on PATH, so that a root derived from
/// `which nvcc` is a whole toolkit.
Changes environment_for_system(const Context& context, const Index& index) {
  Changes changes = environment_without_homes(index, context.variables);
  Context after = context;
  apply_changes(changes, after.variables);

  Strings path = search_path(after.variables);
  const auto first = index.first_owned(path);
  const Entry* entry = system_toolkit(after, index);
  if (on_windows || first == path.end() || entry == nullptr) return changes;
  path.insert(first, join_path(index.home(entry->name), "bin"));
  std::erase_if(changes, [](const Change& change) { return change.name == "PATH"; });
  changes.push_back({"PATH", join_list(path)});
  return changes;
}

}  // namespace

std::string path_with(const Strings& directories, const Index& index, const Variables& variables,
                      Look look) {
  Strings path = search_path(variables);
  std::erase_if(path, [&](const std::string& directory) { return index.owns(directory); });
  const auto place = path.begin() + static_cast<std::ptrdiff_t>(ccache_reach(path, index, look));
  path.insert(place, directories.begin(), directories.end());
  return join_list(path);
}

Strings managed_variables() {
  Strings names = words("PATH LD_LIBRARY_PATH CUDA_HOME CUDA_PATH CUDA_ROOT MW_NVCC_PATH CUDACXX");
  for (const auto& pointer : repointed_if_inherited) names.emplace_back(pointer.variable);
  names.insert(names.end(), nvcc_variables.begin(), nvcc_variables.end());
  names.insert(names.end(), directory_lists.begin(), directory_lists.end());
  return names;
}

bool is_list_variable(std::string_view name) {
  constexpr std::array<std::string_view, 6> others{
      "PATH", "LD_LIBRARY_PATH", "INCLUDE", "EXTERNAL_INCLUDE", "LIB", "LIBPATH"};
  const auto is_it = [&](std::string_view other) { return same_name(name, other); };
  return std::ranges::any_of(others, is_it) || std::ranges::any_of(directory_lists, is_it);
}

Changes activate(const Resolution& resolution, const Context& context, const Index& index,
                 Libraries libraries, Look look) {
  if (resolution.yields) return environment_without_homes(index, context.variables);
  if (resolution.entry == nullptr && !resolution.error) {
    return environment_for_system(context, index);
  }
  return environment_for(resolution.error ? placeholder_name : resolution.entry->name, index,
                         context.variables, libraries, look);
}

}  // namespace cudaenv
