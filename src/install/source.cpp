#include "install/source.hpp"

namespace cudaenv {

const Source& source_named(std::string_view name) {
  Strings names;
  for (const Source* source : {&nvidia_source, &conda_source}) {
    if (source->name == lower(name)) return *source;
    names.emplace_back(source->name);
  }
  throw Error(cat("there is no source `", name, "`"),
              cat("the sources are ", join(names, " and ")));
}

bool is_wanted(const CatalogueItem& item, const Parts& parts) {
  return item.profile <= parts.profile || parts.extras.contains(std::string(item.name));
}

}  // namespace cudaenv
