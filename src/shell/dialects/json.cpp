// {"set": {NAME: VALUE}, "unset": [NAME]}
#include "config/json_text.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render(const Changes& changes) {
  JsonFields set;
  Strings unset;
  for (const auto& [name, value] : changes) {
    if (value) {
      set.emplace_back(name, json_string(value));
    } else {
      unset.push_back(json_string(name));
    }
  }
  return json_object({{"set", json_object(set)}, {"unset", json_array(unset)}}) + "\n";
}

}  // namespace

const Dialect json_dialect{"json", render};

}  // namespace cudaenv
