#include "core/entry.hpp"

#include <tuple>

#include "platform/files.hpp"

namespace cudaenv {

List List::parse(std::string_view text) {
  List list;
  list.text_ = text;
  return list;
}

void List::add(const std::string& item, size_t most) {
  if (has(item)) return;
  Strings all = items();
  if (all.size() >= most) all.erase(all.begin());
  all.push_back(item);
  text_ = join_list(all);
}

bool can_be_indexed(std::string_view path) {
  return !contains_any(path, "\t\n") && !contains(path, list_separator);
}

std::string Entry::home_name() const {
  return standing == Standing::placed ? home_beside(name) : name;
}

std::optional<std::string> Entry::tool_path(std::string_view tool) const {
  std::string_view directory;
  const auto found = tools.find([&](std::string_view item) {
    if (is_absolute(item)) directory = item;
    return item == tool;
  });
  return found ? std::optional(join_path(directory, program_file(tool))) : std::nullopt;
}

Strings Entry::tool_names() const {
  Strings names = tools.items();
  std::erase_if(names, is_absolute);
  return names;
}

bool Entry::matches(const Request& request) const {
  if (request.kind == Request::Kind::name &&
      lower(name) == lower(request.name + suffix_of(request.add_ons))) {
    return true;
  }
  if (!std::ranges::equal(add_ons, request.add_ons, &AddOn::answers)) return false;
  switch (request.kind) {
    case Request::Kind::number:
      return version.starts_with(request.number) ||
             (request.number.size() == 3 && releases.has(request.number.str()));
    case Request::Kind::name:
      return !base.empty() && lower(base) == lower(request.name);
    case Request::Kind::latest:
      return true;
    case Request::Kind::system:
      break;
  }
  return false;
}

Availability Entry::where_present() const {
  if (lacks.empty()) return {};
  return {Availability::State::incomplete,
          cat(toolkit, " has an nvcc but lacks the runtime's headers, such as ", lacks)};
}

bool Entry::is_current() const {
  return stamps.has(stamp_of(watched.items()));
}

bool older(const Entry& a, const Entry& b) {
  return std::tie(a.version, a.name) < std::tie(b.version, b.name);
}

}  // namespace cudaenv
