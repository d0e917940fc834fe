// {"set": {NAME: VALUE}, "unset": [NAME]}
#include "config/json_writer.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

std::string render_json(const Changes& changes) {
  Json::Fields set;
  std::vector<Json> unset;
  for (const auto& [name, value] : changes) {
    if (value) {
      set.emplace_back(name, *value);
    } else {
      unset.emplace_back(name);
    }
  }
  return Json::object({{"set", Json::object(set)}, {"unset", Json::array(unset)}}).dump();
}

}  // namespace

const Dialect json_dialect{"json", render_json};

}  // namespace cudaenv
