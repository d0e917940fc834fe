#include "cli/commands/all.hpp"
#include "core/log.hpp"
#include "platform/files.hpp"
#include "toolkit/discovery.hpp"
#include "toolkit/registration.hpp"

namespace cudaenv {
namespace {

Toolkit toolkit_in(const std::string& directory, const Context& context) {
  if (!exists(directory)) throw Error(cat(directory, " does not exist"));
  auto found = toolkit_at(directory, context);
  if (!found) {
    throw Error(cat(directory, " is not a CUDA toolkit"),
                "give the directory that holds `bin/nvcc`, by a path with no `:` or line break");
  }
  return std::move(found->toolkit);
}

/// The name that it already has, else the one that discovery would give it.
std::string default_name(const Toolkit& toolkit, const Version& version, const Index& index) {
  const auto known = std::ranges::find(index.entries, toolkit.directory, &Entry::toolkit);
  if (known != index.entries.end()) return known->name;
  return free_name(version.series().str(), "linked",
                   [&](const std::string& name) { return !exists(index.root.home(name)); });
}

int run(App& app, const Arguments& arguments) {
  const Context& context = app.context();
  const std::string typed =
      context.absolute_path(expand_tilde(arguments.operands.front(), context));
  const Toolkit toolkit = toolkit_in(typed, context);
  const auto identity = identify(toolkit);
  if (!identity) {
    throw Error(cat("cannot tell the version of ", toolkit.directory),
                "it needs a real nvcc, `include/cuda.h`, `version.txt` or `version.json`");
  }
  const Index& index = app.index();
  const std::string name =
      arguments.operand(1).value_or(default_name(toolkit, identity->version, index));
  check_name(name, identity->version, toolkit.directory, index);
  // Another root's home outlasts the directory behind it, which changes when that toolkit grows.
  const std::string place =
      read_home_record(typed) && !index.owns(typed) ? typed : toolkit.directory;
  for (const auto& other : read_registrations(context.root)) {
    if (lower(other.name) == lower(name) &&
        (other.standing == Standing::installed ||
         (exists(other.directory) && !same_file(other.directory, place)))) {
      throw Error(cat("the name `", other.name, "` belongs to the toolkit in ", other.directory),
                  "choose another name");
    }
  }
  write_registration(context.root, {name, Standing::linked, place});
  app.refresh();
  log::info(
      cat("linked ", toolkit.directory, " as ", name, " (CUDA ", identity->version.str(), ")"));
  return 0;
}

}  // namespace

Command link_command() {
  return {
      .name = "link",
      .operands = "DIR [NAME]",
      .summary = "Register a toolkit that is not in a usual place",
      .details = "Nothing in DIR is changed. Without NAME it is named after its version.",
      .examples = {"cudaenv link /scratch/tools/cuda-10.0",
                   "cudaenv link ~/patched-cuda 12.4-patched"},
      .least_operands = 1,
      .most_operands = 2,
      .run = run,
  };
}

}  // namespace cudaenv
