#include "platform/variables.hpp"

namespace cudaenv {
namespace {

bool defines(std::string_view entry, std::string_view name) {
  return entry.size() > name.size() && entry[name.size()] == '=' && entry.starts_with(name);
}

}  // namespace

std::optional<std::string_view> Variables::find(std::string_view name) const {
  for (const std::string_view entry : entries_) {
    if (defines(entry, name)) return entry.substr(name.size() + 1);
  }
  return std::nullopt;
}

std::string Variables::get(std::string_view name) const {
  return std::string(find(name).value_or(""));
}

void Variables::set(std::string_view name, std::optional<std::string_view> value) {
  std::string entry = cat(name, "=", value.value_or(""));
  std::erase_if(entries_, [&](const std::string& other) { return defines(other, name); });
  if (value) entries_.push_back(std::move(entry));
}

}  // namespace cudaenv
