#include "install/source.hpp"

namespace cudaenv {

NotFound no_such_add_on(std::string_view source, const AddOnQuery& query,
                        std::vector<Version> offered, const std::string& hint) {
  std::ranges::sort(offered);
  Strings names;
  for (const auto& version : offered) {
    if (!has(names, version.first(3).str())) names.push_back(version.first(3).str());
  }
  return NotFound(
      cat("the source `", source, "` has no ", query.wanted.label(), " for CUDA ", query.cuda.str(),
          " on ", query.platform, "\nit has: ", listed(names)),
      hint.empty()
          ? "choose one of those, or add an archive of your own with `cudaenv install --from FILE`"
          : hint);
}

const Source& source_named(std::string_view name) {
  Strings names;
  for (const Source* source : {&nvidia_source, &conda_source}) {
    if (source->name == lower(name)) return *source;
    names.emplace_back(source->name);
  }
  throw Error(cat("there is no source `", name, "`"),
              cat("the sources are ", join(names, " and ")));
}

}  // namespace cudaenv
