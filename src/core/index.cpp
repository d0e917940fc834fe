#include "core/index.hpp"

#include <tuple>

#include "platform/files.hpp"

namespace cudaenv {
namespace {

Version newest_release(const Entry& entry) {
  Version newest;
  for (const auto& release : split_list(entry.releases)) {
    newest = std::max(newest, Version::or_empty(release));
  }
  return newest;
}

/// Whether `a` answers `request` better than `b` does.
bool preferred(const Entry& a, const Entry& b, const Request& request) {
  const auto merit = [&](const Entry& entry) {
    return std::tuple(entry.standing != Standing::incidental, entry.version,
                      -static_cast<int>(entry.standing), newest_release(entry),
                      entry.name == request.number.str(), Version::parse(entry.name).has_value());
  };
  return merit(a) > merit(b);
}

/// The part of `path` below `directory` of the root, in any of the root's spellings.
std::optional<std::string> below_root(const Index& index, std::string_view directory,
                                      std::string_view path) {
  if (!contains(path, directory)) return std::nullopt;
  const std::string normal = normalize(path);
  auto rest = below(join_path(index.root.path, directory), normal);
  for (const auto& spelling : index.root_spellings) {
    if (!rest) rest = below(join_path(spelling, directory), normal);
  }
  return rest ? std::optional<std::string>(*rest) : std::nullopt;
}

}  // namespace

std::optional<std::string> Entry::tool_path(std::string_view tool) const {
  std::string_view directory;
  for (std::string_view rest = tools; !rest.empty();) {
    const std::string_view item = rest.substr(0, rest.find(list_separator));
    if (is_absolute(item)) directory = item;
    if (item == tool) return join_path(directory, program_file(tool));
    rest.remove_prefix(std::min(item.size() + 1, rest.size()));
  }
  return std::nullopt;
}

Strings Entry::tool_names() const {
  Strings names = split_list(tools);
  std::erase_if(names, is_absolute);
  return names;
}

bool Entry::matches(const Request& request) const {
  switch (request.kind) {
    case Request::Kind::number:
      return version.starts_with(request.number) ||
             (request.number.size() == 3 && has(split_list(releases), request.number.str()));
    case Request::Kind::name:
      return lower(name) == lower(request.name);
    case Request::Kind::latest:
      return true;
    case Request::Kind::system:
      break;
  }
  return false;
}

bool Entry::is_current() const {
  return stamp_of(split_list(watched)) == stamp;
}

bool older(const Entry& a, const Entry& b) {
  return std::tie(a.version, a.name) < std::tie(b.version, b.name);
}

const Entry* Index::named(std::string_view name) const {
  const auto found = std::ranges::find(entries, name, &Entry::name);
  return found == entries.end() ? nullptr : &*found;
}

std::string Index::home(std::string_view name) const {
  const Entry* entry = on_windows ? named(name) : nullptr;
  return entry != nullptr ? entry->toolkit : root.home(name);
}

const Entry* Index::find(const Request& request) const {
  const Entry* best = nullptr;
  for (const auto& entry : entries) {
    if (entry.matches(request) && (best == nullptr || preferred(entry, *best, request))) {
      best = &entry;
    }
  }
  return best;
}

Request Index::request_for(const Entry& entry) const {
  if (const auto number = Version::parse(entry.name)) {
    Request request = by_number(*number);
    if (find(request) == &entry) return request;
  }
  return by_name(entry.name);
}

std::string Index::selector(const Entry* entry) const {
  return (entry != nullptr ? request_for(*entry) : Request{}).str();
}

bool reads_ccbin_variable(const Entry& entry) {
  return entry.version >= Version{12, 6};
}

bool Index::needs_host_compiler(const Entry& entry, const Strings& path) const {
  if (entry.host_compiler.empty() || entry.host_is_users) return !entry.host_compiler.empty();
  for (const auto& directory : path) {
    const auto gcc =
        std::ranges::find(compilers, join_path(directory, "gcc"), &KnownCompiler::path);
    if (gcc != compilers.end()) return is_too_new(gcc->version, entry.gcc_limit);
  }
  return false;
}

std::optional<HomePart> Index::home_part(std::string_view path) const {
  const auto rest = below_root(*this, "versions", path);
  if (!rest || rest->empty()) return std::nullopt;
  const size_t slash = std::min(rest->find_first_of(path_separators), rest->size());
  return HomePart{rest->substr(0, slash), rest->substr(std::min(slash + 1, rest->size()))};
}

bool Index::owns(std::string_view path) const {
  return below_root(*this, "shims", path) || home_part(path);
}

Strings::const_iterator Index::first_owned(const Strings& directories) const {
  return std::ranges::find_if(directories, [&](const std::string& each) { return owns(each); });
}

bool Index::is_on_path(const Variables& variables) const {
  const Strings path = search_path(variables);
  return first_owned(path) != path.end();
}

}  // namespace cudaenv
