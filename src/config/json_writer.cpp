#include "config/json_writer.hpp"

#include <nlohmann/json.hpp>

#include "platform/error.hpp"
#include "platform/text.hpp"

namespace cudaenv {

using Node = nlohmann::ordered_json;

static Node& view(const std::shared_ptr<void>& node) {
  return *static_cast<Node*>(node.get());
}

Json::Json() : node_(std::make_shared<Node>()) {}
Json::Json(std::uint64_t number) : node_(std::make_shared<Node>(number)) {}
Json::Json(const std::string& text) : node_(std::make_shared<Node>(text)) {
  try {
    view(node_).dump();
  } catch (const Node::type_error&) {
    throw Error(cat("JSON cannot hold `", text, "`, which is not UTF-8"));
  }
}

Json Json::truth(bool value) {
  Json json;
  view(json.node_) = value;
  return json;
}

Json Json::lossy(const std::string& text) {
  Json json;
  view(json.node_) = text;
  return json;
}

Json Json::object(const Fields& fields) {
  Json object;
  view(object.node_) = Node::object();
  for (const auto& [key, value] : fields) view(object.node_)[key] = view(value.node_);
  return object;
}

Json Json::array(const std::vector<Json>& items) {
  Json array;
  view(array.node_) = Node::array();
  for (const auto& item : items) view(array.node_).push_back(view(item.node_));
  return array;
}

std::string Json::dump() const {
  return view(node_).dump(2, ' ', false, Node::error_handler_t::replace) + "\n";
}

}  // namespace cudaenv
