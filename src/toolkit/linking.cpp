#include "toolkit/linking.hpp"

#include <map>

#include "binary/built_file.hpp"
#include "core/probing.hpp"
#include "toolkit/cuda_files.hpp"
#include "toolkit/libraries.hpp"

namespace cudaenv {
namespace {

/// Set when the home's entry in LD_RUN_PATH is from `exec`, and not the user's own.
constexpr std::string_view added_variable = "CUDAENV_ADDED_RUN_PATH";

std::string file_of(const std::string& library, std::string_view ending) {
  return library.starts_with(':') ? library.substr(1) : cat("lib", library, ending);
}

/// The link's shared libraries that are the home's, by their paths there.
Strings libraries_of_home(const NvccArguments& link, const std::string& home) {
  Strings found;
  for (const auto directory : library_directories) {
    for (const auto& library : link.libraries) {
      const std::string path = join_path(home, directory, file_of(library, ".so"));
      if (contains(base_name(path), ".so") && is_visible(path)) found.push_back(path);
    }
    for (const auto& input : link.built_inputs) {
      const std::string path = join_path(home, directory, base_name(input));
      if (contains(base_name(input), ".so") && same_file(input, path)) found.push_back(path);
    }
  }
  return found;
}

/// nvcc pastes it into a shell's command, and escapes an apostrophe even inside quotes.
Strings for_linker(const std::string& argument) {
  return {"-Xlinker", cat("\"", replace_all(argument, "'", "\"'\""), "\"")};
}

Strings run_path_for(const Strings& libraries, const LibraryChoice& choice) {
  Strings directories;
  for (const auto& path : libraries) {
    // One that cannot be loaded through the home is taken where it lies.
    const bool is_apart =
        !choice.left_out.empty() && !choice.subset.contains(std::string(base_name(path)));
    const std::string directory = parent_of(is_apart ? resolved(path) : path);
    if (!has(directories, directory)) {
      directories.insert(is_apart ? directories.begin() : directories.end(), directory);
    }
  }
  return directories;
}

Strings objects_and_archives(const NvccArguments& link) {
  Strings files = link.built_inputs;
  for (const auto& library : link.libraries) {
    for (const auto& directory : link.directories) {
      if (is_visible(join_path(directory, file_of(library, ".so"))) && !library.ends_with(".a")) {
        break;
      }
      const std::string archive = join_path(directory, file_of(library, ".a"));
      if (!is_visible(archive)) continue;
      files.push_back(archive);
      break;
    }
  }
  // NVIDIA builds cuDNN and its like with one toolkit for many.
  std::erase_if(files, [](const std::string& file) {
    return contains(base_name(file), ".so") || is_cuda_library(base_name(file));
  });
  return files;
}

}  // namespace

bool wants_run_path(const Settings& settings, const Variables& variables) {
  return !on_windows && settings.is_on("run_path") && variables.get("SOURCE_DATE_EPOCH").empty();
}

void add_run_path_variable(const std::string& home, Variables& variables) {
  Strings entries = split_list(variables.get("LD_RUN_PATH"));
  if (has(entries, join_path(home, "lib64"))) return;
  variables.set(added_variable, "1");
  entries.push_back(join_path(home, "lib64"));
  variables.set("LD_RUN_PATH", join_list(entries));
}

void add_run_path(const NvccArguments& link, const Entry& entry, const Context& context,
                  const Index& index, const Settings& settings, Invocation& invocation) {
  const std::string home = index.home(entry.name);
  Strings inherited = split_list(invocation.variables.get("LD_RUN_PATH"));
  if (invocation.variables.find(added_variable)) std::erase(inherited, join_path(home, "lib64"));
  const Strings libraries = link.links && wants_run_path(settings, invocation.variables)
                                ? libraries_of_home(link, home)
                                : Strings{};
  const auto choice = libraries.empty()
                          ? LibraryChoice{}
                          : choose_libraries({.entry = &entry}, context, index, "always");
  const Strings ours = run_path_for(libraries, choice);
  // The linker would look for such a library's neighbours in the home, and take the system's.
  if (std::ranges::any_of(ours, [&](const std::string& each) { return !below(home, each); })) {
    append(invocation.arguments, {"-Xlinker", "--allow-shlib-undefined"});
  }
  // The program asks for each neighbour itself, or an earlier library would load the system's.
  for (const auto& each : choice.left_out) {
    if (each.neighbour.empty() || !has(ours, parent_of(each.neighbour))) continue;
    append(invocation.arguments, {"-Xlinker", "--push-state,--no-as-needed"});
    append(invocation.arguments, for_linker(each.neighbour));
    append(invocation.arguments, {"-Xlinker", "--pop-state"});
  }
  // The linker ignores the variable once it has an argument, so ours go where the user's are.
  if (!link.has_run_path && !inherited.empty()) {
    for (const auto& each : ours) {
      if (!has(inherited, each)) inherited.push_back(each);
    }
  } else if (!ours.empty()) {
    append(invocation.arguments, for_linker(cat("-rpath=", join_list(ours))));
    // The hook's LD_LIBRARY_PATH in another directory would outrank a DT_RUNPATH.
    if (!link.has_run_path && !link.has_run_path_tag) {
      append(invocation.arguments, {"-Xlinker", "--disable-new-dtags"});
    }
  }
  invocation.variables.set("LD_RUN_PATH",
                           inherited.empty() ? std::nullopt : std::optional(join_list(inherited)));
}

Warnings objects_of_other_toolkits(const NvccArguments& link, const Entry& entry) {
  std::map<std::string, Strings> by_toolkit;
  for (const auto& file : objects_and_archives(link)) {
    for (const auto& other : other_toolkits_in(file, entry.version.series())) {
      by_toolkit[other].push_back(file);
    }
  }
  Warnings warnings;
  for (const auto& [other, files] : by_toolkit) {
    warnings.emplace_back(
        cat("linking with CUDA ", entry.name, ", but ", other, " compiled ", some_of(files)),
        "clean the build, as with `make clean`, and build again");
  }
  return warnings;
}

}  // namespace cudaenv
