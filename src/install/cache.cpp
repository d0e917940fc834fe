#include "install/cache.hpp"

#include "core/log.hpp"
#include "platform/files.hpp"
#include "platform/sha256.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// For a runfile whose server does not give its size. The largest is under 4 GB.
constexpr std::uint64_t unknown_size_limit = 16'000'000'000;

std::string cached_path(const Site& site, const Component& component) {
  // A file that the user supplied is used where it is.
  if (is_absolute(component.url)) return component.url;
  return join_path(site.downloads(),
                   cat(component.sha256.substr(0, 16), "-", base_name(component.url)));
}

}  // namespace

std::string fetch_verified(const Site& site, const Component& component,
                           const DownloadWatcher& watcher) {
  std::string path = cached_path(site, component);
  if (exists(path)) {
    if (is_absolute(component.url) || sha256_of_file(path) == component.sha256) {
      watcher(component.size);
      return path;
    }
    log::warn(cat("the cached ", base_name(path), " is damaged, and is thrown away"));
    remove_tree(path);
  }
  if (component.url.empty()) {
    throw Error(cat("no download is known for CUDA ", component.version), "add `--from FILE`");
  }
  if (site.offline) {
    throw Error(cat(base_name(component.url), " is not in the cache"),
                "run it once without `--offline`");
  }

  create_directories(site.downloads());
  const std::string part = path + ".part";
  // What an earlier run left may be the wrong bytes, so that deserves a second try from the start.
  for (bool resumed = exists(part);; resumed = false) {
    const std::uint64_t present = cached_bytes(site, component);
    watcher(present);
    if (present == 0 || present != component.size) {
      download(site, component.url, part, component.size > 0 ? component.size : unknown_size_limit,
               watcher);
    }
    watcher(cached_bytes(site, component));
    const std::string found = exists(part) ? sha256_of_file(part) : "nothing";
    if (found == component.sha256) break;
    remove_tree(part);
    if (resumed) continue;
    throw Error(cat(shown_url(component.url), " has the wrong SHA-256 checksum\nexpected: ",
                    component.sha256, "\nreceived: ", found),
                "the download was thrown away; the mirror or a proxy serves another file");
  }
  rename_path(part, path);
  return path;
}

std::uint64_t cached_bytes(const Site& site, const Component& component) {
  const std::string path = cached_path(site, component);
  return tree_size(exists(path) ? resolved(path) : path + ".part");
}

}  // namespace cudaenv
