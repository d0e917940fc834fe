#include "cli/found_lock.hpp"

#include "cli/install_flags.hpp"
#include "core/log.hpp"

namespace cudaenv {

std::optional<FoundLock> find_lock(App& app, const Arguments& arguments, const Selection& asked) {
  Warnings ignored;  // the selection has reported them
  const auto pin =
      app.context().directory.empty() ? std::nullopt : find_pin(app.context(), ignored);
  if (!pin) return std::nullopt;
  const std::string path = join_path(parent_of(*pin), lock_name);
  const auto lock = read_lock(path);
  if (!lock) return std::nullopt;
  if (asked.source != Selection::Source::pin) {
    if (asked.request.kind != Request::Kind::number || !lock->answers(asked.request)) {
      return std::nullopt;
    }
    if (!shapes_toolkit(arguments)) return FoundLock{*lock, path};
    log::warn(cat("the flags take the place of ", path), "run `cudaenv lock` afterwards");
    return std::nullopt;
  }
  if (shapes_toolkit(arguments)) {
    throw Error(cat(path, " already says what to install"),
                cat("to change it, run `cudaenv install ", lock->release.str(),
                    "` with these flags, then `cudaenv lock`"));
  }
  if (!lock->answers(asked.request)) {
    throw Error(cat("the pin differs from the lock: ", *pin, " asks for ", asked.request.str(),
                    ", but ", path, " is for ", lock->request().str()),
                cat("run `cudaenv lock` to follow the pin, or `cudaenv local ",
                    lock->request().str(), "` to follow the lock"));
  }
  return FoundLock{*lock, path};
}

}  // namespace cudaenv
