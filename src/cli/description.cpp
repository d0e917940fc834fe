#include "cli/description.hpp"

namespace cudaenv {

Json::Fields describe(const std::string& name, const Entry* entry, const Index& index,
                      const std::string& set_by) {
  const Entry known = entry != nullptr ? *entry : Entry{};
  return {{"name", name},
          {"version", Json::or_null(known.version.str())},
          {"home", Json::or_null(entry != nullptr ? index.home(known.name) : "")},
          {"toolkit", Json::or_null(known.toolkit)},
          {"origin", Json::or_null(known.origin)},
          {"set_by", Json::or_null(set_by)}};
}

}  // namespace cudaenv
