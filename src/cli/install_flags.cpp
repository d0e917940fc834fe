#include "cli/install_flags.hpp"

#include "cli/output.hpp"
#include "core/log.hpp"
#include "install/add_ons.hpp"
#include "install/conda_client.hpp"
#include "install/source.hpp"

namespace cudaenv {
namespace {

Strings component_choices(App& /*app*/) {
  Strings names;
  for (const auto& item : catalogue()) names.emplace_back(item.name);
  return names;
}

}  // namespace

Flag source_flag() {
  return {"source", "nvidia (the default) or conda-forge", "SOURCE",
          [](App&) { return words("nvidia conda-forge"); }};
}

std::vector<Flag> install_flags() {
  return {
      source_flag(),
      {"profile", "minimal, default or full", "PROFILE",
       [](App&) { return words("minimal default full"); }},
      {"with", "a further component, such as cudnn, cudnn=8.9 or nccl", "NAME", component_choices},
      {"offline", "use only what is in the cache"}};
}

bool shapes_toolkit(const Arguments& arguments) {
  return arguments.has("source") || arguments.has("profile") || arguments.has("with");
}

InstallRequest read_install_flags(App& app, const InstallContext& install,
                                  const Arguments& arguments, const Selection& selection) {
  const Request request = selection.request.without_add_ons();
  if (selection.is_system()) {
    throw Error(selection.source == Selection::Source::nothing
                    ? "no version was given, and none is selected"
                    : cat("`system` is no version to install", selection.origin_note()),
                "name one, as in `cudaenv install 12.4`; `cudaenv install --list` shows them");
  }
  InstallRequest desired{.release = request.number,
                         .name = arguments.value("name"),
                         .platform = arguments.value("platform").value_or(install.platform()),
                         .replace = arguments.has("force")};
  if (!has(platforms(), desired.platform)) {
    throw Error(cat("there is no platform `", desired.platform, "`"),
                cat("they are ", join(platforms(), ", ")));
  }
  if (request.kind == Request::Kind::name) {
    const Entry* known = app.index().find(request);
    const auto release =
        known != nullptr ? known->version.series() : Version::parse_start(request.name);
    if (!release) {
      throw Error(cat("the name `", request.name, "` does not say which release it is",
                      selection.origin_note()),
                  cat("run `cudaenv install VERSION --name ", request.name, "`"));
    }
    desired.release = *release;
    desired.name = desired.name.value_or(request.name);
  }
  if (const auto profile = arguments.value("profile")) desired.profile = parse_profile(*profile);
  WantedParts checked;
  for (const auto& extra : words(join(arguments.values("with"), ","), ",")) {
    add_extra(checked, extra);
    desired.extras.push_back(extra);
  }
  const Setting& setting = app.settings()["source"];
  if (arguments.has("source") || !setting.set_by.empty()) {
    desired.source = source_named(arguments.value("source").value_or(setting.value)).name;
  }
  if (const auto file = arguments.value("from");
      file && !is_archive(app.context().absolute_path(*file))) {
    desired.runfile = app.context().absolute_path(*file);
  }
  return desired;
}

void print_components(const Components& components) {
  std::vector<Strings> rows;
  for (const auto& each : components) {
    const CatalogueItem* item = catalogue_item(each.name);
    rows.push_back({each.name, each.version, each.size > 0 ? format_size(each.size) : "",
                    std::string(item != nullptr ? profile_name(item->profile) : "")});
  }
  print_lines(align(rows));
}

void with_fallback(const InstallContext& install, InstallRequest desired,
                   const std::function<void(const InstallRequest&)>& action) {
  try {
    action(desired);
  } catch (const Unreachable& error) {
    // conda-forge has no toolkit before 12.0.
    const bool is_too_old = !desired.release.empty() && desired.release[0] < 12;
    if (desired.source || is_too_old) throw;
    if (!find_conda_client(install)) {
      throw Unreachable(error.what(), cat(error.hint(), "; or add `--source conda-forge`"));
    }
    log::warn(
        cat(error.what(), "\nNVIDIA's server cannot be reached, so conda-forge is used instead"));
    desired.source = conda_source.name;
    action(desired);
  }
}

}  // namespace cudaenv
