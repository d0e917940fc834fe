// The project has a lock, and its builds would use something else.
#include "doctor/checks/all.hpp"
#include "install/lock_file.hpp"
#include "install/store.hpp"

namespace cudaenv {

void check_lock(const Examination& seen, Findings& findings) {
  if (seen.resolution.selection.source != Selection::Source::pin) return;
  const std::string path = join_path(seen.project(), lock_name);
  const auto report = [&](const std::string& message, const std::string& fix) {
    findings.push_back({"lock-differs", Severity::warning, message, fix});
  };
  try {
    const auto lock = read_lock(path);
    if (!lock || !seen.toolkit) return;
    if (const auto off = off_the_lock(seen.resolution, seen.index)) {
      report(off->what(), command_in(*off));
      return;
    }
    const auto record = read_record(seen.toolkit->toolkit);
    const Strings clashes =
        record
            ? differences(lock->recipe_for(record->platform, path).components, record->components)
            : Strings{"cudaenv did not install it"};
    if (clashes.empty()) return;
    report(cat("CUDA ", seen.toolkit->name, " differs from ", path, ": ", join(clashes, "; ")),
           "cudaenv install");
  } catch (const Error& error) {
    report(error.what(), "git checkout cuda.lock");
  }
}

}  // namespace cudaenv
