// The index on disk: a header, lines of tab-separated fields, and a last line that shows that
// nothing was cut off. Format 2 adds lines, and fields at the ends of lines, to format 1.
#include <array>

#include "core/format.hpp"
#include "core/index.hpp"
#include "platform/files.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view last_line = "end\n";
constexpr std::uint64_t size_limit = 64U << 20U;
constexpr std::array<std::string_view, 5> standings{"installed", "linked", "placed", "discovered",
                                                    "incidental"};

/// Removes and returns the start of `text`, up to the separator.
std::string_view take(std::string_view& text, char separator) {
  const std::string_view start = text.substr(0, text.find(separator));
  text.remove_prefix(std::min(start.size() + 1, text.size()));
  return start;
}

List take_list(std::string_view& line) {
  return List::parse(take(line, '\t'));
}

std::optional<Entry> parse_entry(std::string_view line) {
  Entry entry;
  entry.name = take(line, '\t');
  const auto version = Version::parse(take(line, '\t'));
  entry.releases = take_list(line);
  const auto* const standing = std::ranges::find(standings, take(line, '\t'));
  entry.origin = take(line, '\t');
  entry.toolkit = take(line, '\t');
  for (auto* list : {&entry.own_roots, &entry.tools, &entry.watched, &entry.stamps}) {
    *list = take_list(line);
  }
  entry.host_compilers = take_list(line);
  if (take(line, '\t') == "set") {
    entry.host_choice =
        entry.host_compilers.empty() ? default_compiler : entry.host_compilers.text();
  }
  entry.gcc_limit = Version::or_empty(take(line, '\t'));
  const auto serial = parse_number(take(line, '\t'));
  if (!version || standing == standings.end() || !serial || entry.name.empty() ||
      entry.name.starts_with('.') || has_directory(entry.name)) {
    return std::nullopt;
  }
  entry.version = *version;
  entry.standing = static_cast<Standing>(standing - standings.begin());
  entry.serial = *serial;
  entry.store_home = take(line, '\t');
  entry.other_stamps = take_list(line);
  entry.lacks = take(line, '\t');
  while (!line.empty()) {
    entry.sightings.push_back({std::string(take(line, '\t')), std::string(take(line, '\t'))});
  }
  return entry;
}

std::string line_of(const Entry& entry) {
  Strings fields{"toolkit",
                 entry.name,
                 entry.version.str(),
                 entry.releases.text(),
                 std::string(standings.at(static_cast<size_t>(entry.standing))),
                 entry.origin,
                 entry.toolkit,
                 entry.own_roots.text(),
                 entry.tools.text(),
                 entry.watched.text(),
                 entry.stamps.text(),
                 entry.host_compilers.text(),
                 entry.host_choice.empty() ? "auto" : "set",
                 entry.gcc_limit.str(),
                 std::to_string(entry.serial),
                 entry.store_home,
                 entry.other_stamps.text(),
                 entry.lacks};
  for (const auto& [directory, alias] : entry.sightings) append(fields, {directory, alias});
  if (!entry.architectures.empty()) {
    fields.back() += cat("\narchitectures\t", entry.architectures.text());
  }
  if (!entry.base.empty()) {
    fields.back() += "\nadd-ons";
    append(fields, {entry.base, entry.spellings.text()});
    for (const auto& each : entry.add_ons) fields.push_back(each.directory());
  }
  return join(fields, "\t") + "\n";
}

/// Each machine may reach the root by another path, and the root may have been moved.
void respell(Entry& entry, const Index& index) {
  const auto respelled = [&](const std::string& path) {
    if (index.root.path.empty() || below(index.root.path, path)) return path;
    for (const auto& spelling : index.root_spellings.items()) {
      if (const auto rest = below(spelling, path)) return join_path(index.root.path, *rest);
    }
    return path;
  };
  if (index.root_spellings.text() == index.root.path) return;
  entry.toolkit = respelled(entry.toolkit);
  entry.store_home = respelled(entry.store_home);
  for (auto* list : {&entry.own_roots, &entry.tools, &entry.watched}) {
    Strings items = list->items();
    std::ranges::transform(items, items.begin(), respelled);
    *list = List(items);
  }
}

}  // namespace

std::string serialize(const Index& index) {
  std::string body = cat("root\t\t", index.root_spellings.text(), "\t", index.searched.text(), "\t",
                         index.configured.stamp, "\t", index.configured.value, "\n");
  for (const auto& [manager, stamp] : index.installations) {
    body += cat("installation\t", manager, "\t", stamp, "\n");
  }
  for (const auto& [path, version, stamp] : index.compilers) {
    body += cat("compiler\t", path, "\t", version.str(), "\t", stamp, "\n");
  }
  for (const auto& entry : index.entries) body += line_of(entry);
  return with_header(formats::index, cat(body, last_line));
}

std::optional<Index> parse_index(const Root& root, std::string_view content,
                                 std::string_view path) {
  auto body = after_header(formats::index, content, path);
  if (!body || !body->ends_with(last_line)) return std::nullopt;
  body->remove_suffix(last_line.size());

  Index index{root};
  index.entries.reserve(static_cast<size_t>(std::ranges::count(*body, '\n')));
  while (!body->empty()) {
    std::string_view line = take(*body, '\n');
    const std::string_view record = take(line, '\t');
    if (record == "root" && index.entries.empty()) {
      take(line, '\t');  // in format 1, the stamp of the shims
      index.root_spellings = take_list(line);
      index.searched = take_list(line);
      index.configured = {std::string(take(line, '\t')), std::string(take(line, '\t'))};
      continue;
    }
    if (record == "installation") {
      index.installations.push_back({std::string(take(line, '\t')), std::string(take(line, '\t'))});
      continue;
    }
    if (record == "compiler") {
      index.compilers.push_back({std::string(take(line, '\t')), Version::or_empty(take(line, '\t')),
                                 std::string(take(line, '\t'))});
      continue;
    }
    if (record == "architectures" && !index.entries.empty()) {
      index.entries.back().architectures = take_list(line);
      continue;
    }
    if (record == "add-ons" && !index.entries.empty()) {
      index.entries.back().base = take(line, '\t');
      index.entries.back().spellings = take_list(line);
      while (!line.empty()) {
        const auto add_on = AddOn::of_directory(take(line, '\t'));
        if (!add_on) return std::nullopt;
        index.entries.back().add_ons.push_back(*add_on);
      }
      continue;
    }
    auto entry = record == "toolkit" ? parse_entry(line) : std::nullopt;
    if (!entry) return std::nullopt;
    if (was_named_by_user(entry->standing)) respell(*entry, index);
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
