#include "install/store.hpp"

#include <chrono>

#include "config/json_text.hpp"
#include "core/format.hpp"
#include "core/log.hpp"
#include "install/lock_file.hpp"
#include "install/source.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"
#include "toolkit/discovery.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view record_name = "cudaenv.toml";

/// A name is never used twice, since a killed command's tar may still be writing under it.
std::string new_directory(const Root& root, const std::string& name) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return join_path(root.toolkits(),
                   cat(name, "_", std::to_string(now / std::chrono::milliseconds(1))));
}

/// Two releases can share one nvcc, so only the installer knows which this is.
void write_label(const std::string& toolkit, const Version& release) {
  const std::string label =
      json_object({{"name", json_string("CUDA SDK")}, {"version", json_string(release.str())}});
  replace_file(join_path(toolkit, "version.json"), json_object({{"cuda", label}}) + "\n");
}

void check_toolkit(const std::string& directory, const Plan& plan, const Context& context) {
  const auto found = toolkit_at(directory, context);
  if (!found) throw Error(cat("what was unpacked for CUDA ", plan.release.str(), " has no nvcc"));
  const auto identity = identify(found->toolkit);
  if (identity && identity->version.series() != plan.release.series()) {
    throw Error(
        cat("what was unpacked is CUDA ", identity->version.str(), ", not ", plan.release.str()));
  }
}

}  // namespace

std::optional<Plan> read_record(const std::string& directory) {
  // On Windows, a conda environment's toolkit is its `Library`.
  const bool is_inner = on_windows && base_name(directory) == "Library";
  const std::string record = join_path(is_inner ? parent_of(directory) : directory, record_name);
  try {
    const auto lock = read_lock(record);
    if (lock && !lock->platforms.empty()) {
      return lock->plan_for(lock->platforms.begin()->first, record);
    }
  } catch (const LaterFormat&) {
    throw;
  } catch (const Error& error) {
    log::debug(error.what());
  }
  return std::nullopt;
}

std::vector<Installed> installed_toolkits(const Root& root) {
  std::vector<Installed> found;
  for (const auto& registration : read_registrations(root)) {
    if (registration.standing == Standing::installed) {
      found.push_back({registration, read_record(registration.directory)});
    }
  }
  return found;
}

FileLock lock_store(const Root& root) {
  create_directories(root.path);
  const std::string path = join_path(root.path, "install.lock");
  if (auto lock = FileLock::acquire(path, Wait::no)) return *lock;
  log::info("waiting for another installation to finish");
  return FileLock::acquire(path, Wait::yes).value();
}

Components taken_over(const Installed* earlier, const Plan& plan) {
  const bool grows = earlier != nullptr && earlier->plan && earlier->plan->source == plan.source &&
                     differences(earlier->plan->components, plan.components).empty();
  return grows ? earlier->plan->components : Components{};
}

void install_toolkit(const Site& site, const Plan& plan, const std::string& name,
                     const Installed* earlier) {
  const Root& root = site.context.root;
  const std::string directory = new_directory(root, name);
  const Components present = taken_over(earlier, plan);
  create_directories(root.toolkits());
  try {
    source_named(plan.source)
        .build(site, plan, directory, present.empty() ? "" : earlier->registration.directory,
               present);
    check_toolkit(directory, plan, site.context);
    write_label(directory, plan.release);
    write_lock(join_path(directory, record_name), lock_of(plan));
    flush_file_system(directory);
    write_registration(root, {name, Standing::installed, directory});
  } catch (const Error&) {
    for (const auto& leftover : glob(root.toolkits(), cat(base_name(directory), "*"))) {
      remove_tree(leftover);
    }
    throw;
  }
}

void sweep_store(const Root& root) {
  const std::vector<Registration> registered = read_registrations(root);
  for (const auto& path : glob(root.toolkits(), "*_*")) {
    const auto holds = [&](const Registration& each) {
      return each.standing == Standing::installed && same_file(each.directory, path);
    };
    const auto is_time = [](const std::string& part) {
      return part.size() == 13 && parse_number(part);
    };
    const bool is_ours = std::ranges::any_of(split(base_name(path), '_'), is_time);
    if (!is_ours || std::ranges::any_of(registered, holds)) continue;
    try {
      remove_tree(path);
    } catch (const Error& error) {
      log::warn(error);  // it blocks nothing, and the next installation tries again
    }
  }
}

}  // namespace cudaenv
