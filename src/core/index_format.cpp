// The index on disk: a header, one line of tab-separated fields for the root, each compiler and
// each toolkit, and a last line that shows that nothing was cut off.
#include <array>

#include "core/format.hpp"
#include "core/index.hpp"
#include "platform/files.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view kind = "index";
constexpr std::string_view last_line = "end\n";
constexpr std::uint64_t size_limit = 64U << 20U;
constexpr std::array<std::string_view, 4> standings{"installed", "linked", "discovered",
                                                    "incidental"};

/// Removes and returns the start of `text`, up to the separator.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view start = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(start.size() + 1, text.size()));
  return start;
}

std::optional<Entry> parse_entry(std::string_view line) {
  Entry entry;
  entry.name = take(line, '\t');
  const auto version = Version::parse(take(line, '\t'));
  entry.releases = take(line, '\t');
  const auto* const standing = std::ranges::find(standings, take(line, '\t'));
  for (auto* field : {&entry.origin, &entry.toolkit, &entry.own_roots, &entry.tools, &entry.watched,
                      &entry.stamp, &entry.host_compiler}) {
    *field = take(line, '\t');
  }
  entry.host_is_users = take(line, '\t') == "set";
  entry.gcc_limit = Version::or_empty(take(line, '\t'));
  const auto serial = parse_number(take(line, '\t'));
  if (!version || standing == standings.end() || !serial || entry.name.empty() ||
      entry.name.starts_with('.') || has_directory(entry.name)) {
    return std::nullopt;
  }
  entry.version = *version;
  entry.standing = static_cast<Standing>(standing - standings.begin());
  entry.serial = *serial;
  return entry;
}

}  // namespace

std::string serialize(const Index& index) {
  std::string body = cat("root\t", index.shim_stamp, "\t", join_list(index.root_spellings), "\n");
  for (const auto& [path, version, stamp] : index.compilers) {
    body += cat("compiler\t", path, "\t", version.str(), "\t", stamp, "\n");
  }
  for (const auto& entry : index.entries) {
    body += join({"toolkit", entry.name, entry.version.str(), entry.releases,
                  std::string(standings.at(static_cast<size_t>(entry.standing))), entry.origin,
                  entry.toolkit, entry.own_roots, entry.tools, entry.watched, entry.stamp,
                  entry.host_compiler, entry.host_is_users ? "set" : "auto", entry.gcc_limit.str(),
                  std::to_string(entry.serial)},
                 "\t");
    body += '\n';
  }
  return with_header(kind, cat(body, last_line));
}

std::optional<Index> parse_index(const Root& root, std::string_view content,
                                 std::string_view path) {
  auto body = after_header(kind, content, path);
  if (!body || !body->ends_with(last_line)) return std::nullopt;
  body->remove_suffix(last_line.size());

  Index index{root};
  index.entries.reserve(static_cast<size_t>(std::ranges::count(*body, '\n')));
  while (!body->empty()) {
    std::string_view line = take(*body, '\n');
    const std::string_view record = take(line, '\t');
    if (record == "root") {
      index.shim_stamp = take(line, '\t');
      index.root_spellings = split_list(take(line, '\t'));
      continue;
    }
    if (record == "compiler") {
      index.compilers.push_back({std::string(take(line, '\t')), Version::or_empty(take(line, '\t')),
                                 std::string(take(line, '\t'))});
      continue;
    }
    auto entry = record == "toolkit" ? parse_entry(line) : std::nullopt;
    if (!entry) return std::nullopt;
    index.entries.push_back(std::move(*entry));
  }
  return index;
}

std::optional<Index> read_index(const Root& root) {
  const std::string path = root.index_file();
  const auto content = read_file(path, size_limit);
  return content ? parse_index(root, *content, path) : std::nullopt;
}

}  // namespace cudaenv
