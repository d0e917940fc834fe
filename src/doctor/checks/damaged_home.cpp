// The home lacks something that it was made with.
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"
#include "toolkit/home.hpp"

namespace cudaenv {

void check_damaged_home(const Examination& seen, Findings& findings) {
  const std::string home = seen.index.root.home(seen.toolkit->name);
  // A home that is missing or out of date is made by the next command or shim.
  const auto record = read_home_record(home);
  if (on_windows || !is_directory(home) || (record && record->entry.stamp != seen.toolkit->stamp)) {
    return;
  }
  Strings parts{home_record_name, "version.txt", "libexec/nvcc"};
  for (const auto& [name, path] : seen.contents.tools) parts.push_back(join_path("bin", name));
  for (const auto& [place, target] : seen.contents.links) {
    if (exists(target) && !has(words("libexec/gcc libexec/g++"), place)) parts.push_back(place);
  }
  const auto missing = std::ranges::find_if(
      parts, [&](const std::string& part) { return !exists(join_path(home, part)); });
  if (missing == parts.end()) return;
  findings.push_back({"damaged-home", Severity::error,
                      cat(join_path(home, *missing), " is missing"), "cudaenv rehash"});
}

}  // namespace cudaenv
