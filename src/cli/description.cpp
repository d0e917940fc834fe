#include "cli/description.hpp"

#include "config/json_text.hpp"

namespace cudaenv {

std::string describe_as_json(const std::string& name, const Entry* entry, const Index& index,
                             const std::string& set_by, const JsonFields& more) {
  const auto text = [](const std::string& value) {
    return json_string(value.empty() ? std::nullopt : std::optional(value));
  };
  const Entry known = entry != nullptr ? *entry : Entry{};
  JsonFields fields{{"name", text(name)},
                    {"version", text(known.version.str())},
                    {"home", text(entry != nullptr ? index.home(known.name) : "")},
                    {"toolkit", text(known.toolkit)},
                    {"origin", text(known.origin)},
                    {"set_by", text(set_by)}};
  append(fields, more);
  return json_object(fields);
}

}  // namespace cudaenv
