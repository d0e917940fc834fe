#include "probe/project_walk.hpp"

#include <array>
#include <chrono>
#include <deque>

#include "core/pin.hpp"
#include "core/probing.hpp"
#include "platform/path.hpp"

namespace cudaenv {

void walk_project(const std::string& project, const DirectoryVisitor& visit) {
  constexpr int deepest = 8;
  constexpr size_t most_in_one = 1000;  // so that a directory of data does not use up the rest
  constexpr std::array<std::string_view, 5> borders{pin_name, "pyvenv.cfg", "conda-meta",
                                                    "CMakeCache.txt", "meson-info"};
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::milliseconds(250);
  std::deque<std::pair<std::string, int>> queue{{project, 0}};
  for (size_t names = 0;
       !queue.empty() && names < 5000 && std::chrono::steady_clock::now() < deadline;
       queue.pop_front()) {
    const auto& [directory, depth] = queue.front();
    auto entries = if_readable([&] { return list_entries(directory, most_in_one); });
    names += entries.size();
    for (const auto& name : entries.size() < most_in_one
                                ? Strings{}
                                : words("Makefile makefile GNUmakefile CMakeLists.txt "
                                        "CMakeCache.txt Cargo.toml setup.py build src")) {
      if (!holds_name(entries, name) && is_visible(join_path(directory, name))) {
        entries.push_back({name, FileType::other});
      }
    }
    std::ranges::sort(entries, {}, &DirectoryEntry::name);
    if (depth > 0 &&
        std::ranges::any_of(borders, [&](auto name) { return holds_name(entries, name); })) {
      continue;
    }
    if (!visit(directory, entries) || depth == deepest) continue;
    for (const auto& [name, type] : entries) {
      if (name.starts_with('.') || name == "node_modules") continue;
      std::string child = join_path(directory, name);
      const auto status = type == FileType::other
                              ? if_readable([&] { return file_status(child, Links::keep); })
                              : std::nullopt;
      if ((status ? status->type : type) == FileType::directory) {
        queue.emplace_back(std::move(child), depth + 1);
      }
    }
  }
}

}  // namespace cudaenv
