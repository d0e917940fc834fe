#include "config/json_text.hpp"

#include <nlohmann/json.hpp>

#include "platform/error.hpp"

namespace cudaenv {

using Json = nlohmann::ordered_json;

std::string json_string(const std::optional<std::string>& text) {
  try {
    return text ? Json(*text).dump() : "null";
  } catch (const Json::type_error&) {
    throw Error(cat("JSON cannot hold `", text.value_or(""), "`, which is not UTF-8"));
  }
}

std::string json_object(const JsonFields& fields) {
  Json object = Json::object();
  for (const auto& [key, value] : fields) object[key] = Json::parse(value);
  return object.dump(2);
}

std::string json_array(const Strings& values) {
  Json array = Json::array();
  for (const auto& value : values) array.push_back(Json::parse(value));
  return array.dump(2);
}

}  // namespace cudaenv
