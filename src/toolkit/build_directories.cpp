#include "toolkit/build_directories.hpp"

#include <deque>

#include "config/json_value.hpp"
#include "core/log.hpp"
#include "core/pin.hpp"
#include "core/probing.hpp"
#include "core/quoting.hpp"
#include "core/system_tool.hpp"
#include "core/toolkit_path.hpp"
#include "platform/files.hpp"
#include "toolkit/stale_objects.hpp"

namespace cudaenv {
namespace {

constexpr int deepest = 3;
constexpr int most_entries = 1000;

/// A name for the toolkit that `path` lies in, unless that is `entry`.
std::optional<std::string> other_toolkit(const std::string& path, const Entry& entry,
                                         const Index& index) {
  if (!is_absolute(path)) return std::nullopt;
  if (const auto home = index.home_part(path)) {
    const Entry* owner = index.named(home->name);
    if (is_same_toolkit(owner, entry)) return std::nullopt;
    return home->name == placeholder_name ? "no usable toolkit" : cat("CUDA ", home->name);
  }
  if (index.owns(path)) return "whichever toolkit was selected at the time";
  const Entry* owner = owner_of(path, index);
  if (is_same_toolkit(owner, entry)) return std::nullopt;
  return owner != nullptr ? cat("CUDA ", owner->name) : path;
}

std::string cache_value(std::string_view cache, std::string_view key) {
  const std::string_view typed = line_after(cache, cat("\n", key, ":")).value_or("");
  const std::string_view value = typed.substr(std::min(typed.find('=') + 1, typed.size()));
  return std::string(value.substr(0, value.find(';')));
}

Error stale(const std::string& directory, const std::string& other, const Entry& entry,
            const std::string& command) {
  return Error(cat(directory, " was configured for ", other, ", not ", entry.name),
               cat("run `cudaenv exec ", command, "`"));
}

std::optional<Error> check_cmake(const std::string& directory, const Entry& entry,
                                 const Index& index) {
  const std::string cache = "\n" + read_or_empty(join_path(directory, "CMakeCache.txt"));
  for (const char* key :
       {"CMAKE_CUDA_COMPILER", "CUDAToolkit_NVCC_EXECUTABLE", "CUDA_NVCC_EXECUTABLE"}) {
    const std::string compiler = cache_value(cache, key);
    if (program_name(compiler) != "nvcc") continue;
    if (const auto other = other_toolkit(compiler, entry, index)) {
      const std::string source = cache_value(cache, "CMAKE_HOME_DIRECTORY");
      return stale(directory, *other, entry,
                   cat("cmake --fresh", source.empty() ? "" : cat(" -S ", pasteable(source)),
                       " -B ", pasteable(directory)));
    }
  }
  return std::nullopt;
}

std::optional<Error> check_meson(const std::string& directory, const Entry& entry) {
  const auto info = [&](const char* name) {
    return JsonValue::read(join_path(directory, "meson-info", name));
  };
  // Meson records a bare `nvcc`, so only the version tells which one it was.
  Strings versions{info("intro-compilers.json")["host"]["cuda"]["version"].text()};
  if (versions.front().empty()) {  // older releases have it only in the log
    const std::string log = read_or_empty(join_path(directory, "meson-logs/meson-log.txt"));
    const auto line = line_after(log, "Cuda compiler for the host machine:").value_or("");
    versions.front() = line_after(line, "(nvcc ").value_or("");
  }
  for (const auto& dependency : info("intro-dependencies.json").items()) {
    if (dependency["name"].text() == "cuda") versions.push_back(dependency["version"].text());
  }
  for (const auto& text : versions) {
    const auto version = Version::parse_start(text);
    if (!version || entry.version.starts_with(*version) || version->starts_with(entry.version)) {
      continue;
    }
    const std::string source = info("meson-info.json")["directories"]["source"].text();
    return stale(directory, cat("CUDA ", version->str()), entry,
                 cat("meson setup --wipe ", pasteable(directory),
                     source.empty() ? "" : cat(" ", pasteable(source))));
  }
  return std::nullopt;
}

}  // namespace

std::vector<Error> stale_build_directories(const std::string& project, const Entry& entry,
                                           const Index& index) {
  std::vector<Error> found;
  std::deque<std::pair<std::string, int>> queue{{project, 0}};
  for (int budget = most_entries; !queue.empty(); queue.pop_front()) {
    try {
      const auto& [directory, depth] = queue.front();
      if (depth > 0 && exists(join_path(directory, pin_name))) continue;
      const bool is_cmake = exists(join_path(directory, "CMakeCache.txt"));
      if (is_cmake || exists(join_path(directory, "meson-info"))) {
        auto error =
            is_cmake ? check_cmake(directory, entry, index) : check_meson(directory, entry);
        if (error) found.push_back(std::move(*error));
        if (depth > 0) continue;
      }
      if (depth == deepest || budget <= 0) continue;
      for (const auto& name : list_directory(directory)) {
        // The likely names are looked at even when the budget is spent on a directory of data.
        if (name.starts_with('.') || name == "node_modules" ||
            (--budget <= 0 && !contains(lower(name), "build"))) {
          continue;
        }
        std::string child = join_path(directory, name);
        if (if_readable([&] { return is_directory(child); })) {
          queue.emplace_back(std::move(child), depth + 1);
        }
      }
    } catch (const FileError& error) {
      log::debug(error.what());
    }
  }
  append(found, trees_with_stale_objects(project, entry));
  return found;
}

}  // namespace cudaenv
