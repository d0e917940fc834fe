#include "cli/wish.hpp"

#include "core/log.hpp"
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

std::vector<Flag> wish_flags() {
  return {
      {"source", "nvidia (the default) or conda-forge", "SOURCE",
       [](App&) { return words("nvidia conda-forge"); }},
      {"profile", "minimal, default or full", "PROFILE",
       [](App&) { return words("minimal default full"); }},
      {"with", "a further component, such as cudnn, cudnn=8.9 or nccl", "NAME", component_choices},
      {"offline", "use only what is in the cache"}};
}

bool shapes_toolkit(const Arguments& arguments) {
  return arguments.has("source") || arguments.has("profile") || arguments.has("with");
}

Wish read_wish(App& app, const Site& site, const Arguments& arguments, const Selection& selection) {
  const Request& request = selection.request;
  if (selection.is_system()) {
    throw Error(selection.source == Selection::Source::nothing
                    ? "no version was given, and none is selected"
                    : cat("`system` is no version to install", selection.origin_note()),
                "name one, as in `cudaenv install 12.4`; `cudaenv install --list` shows them");
  }
  Wish wish{.release = request.number,
            .name = arguments.value("name"),
            .platform = arguments.value("platform").value_or(site.platform()),
            .replace = arguments.has("force")};
  if (!has(platforms(), wish.platform)) {
    throw Error(cat("there is no platform `", wish.platform, "`"),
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
    wish.release = *release;
    wish.name = wish.name.value_or(request.name);
  }
  if (const auto profile = arguments.value("profile")) wish.profile = parse_profile(*profile);
  Parts checked;
  for (const auto& extra : words(join(arguments.values("with"), ","), ",")) {
    add_extra(checked, extra);
    wish.extras.push_back(extra);
  }
  const Setting& setting = app.settings()["source"];
  if (arguments.has("source") || !setting.set_by.empty()) {
    wish.source = source_named(arguments.value("source").value_or(setting.value)).name;
  }
  if (const auto file = arguments.value("from")) wish.runfile = app.context().absolute_path(*file);
  return wish;
}

void with_fallback(const Site& site, Wish wish, const std::function<void(const Wish&)>& action) {
  try {
    action(wish);
  } catch (const Unreachable& error) {
    // conda-forge has no toolkit before 12.0.
    const bool is_too_old = !wish.release.empty() && wish.release[0] < 12;
    if (wish.source || is_too_old || !find_conda_client(site)) throw;
    log::warn(
        cat(error.what(), "\nNVIDIA's server cannot be reached, so conda-forge is used instead"));
    wish.source = conda_source.name;
    action(wish);
  }
}

}  // namespace cudaenv
