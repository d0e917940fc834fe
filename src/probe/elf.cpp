#include "probe/elf.hpp"

#include "platform/files.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t most_items = 4096;

enum Segment : std::uint8_t { loaded = 1, dynamic = 2 };
enum Tag : std::uint32_t {
  needed = 1,
  strings = 5,
  rpath = 15,
  runpath = 29,
  definitions = 0x6ffffffc,
  needs = 0x6ffffffe
};

/// Reads by pages. Beyond the file's end all is zero.
class Bytes {
 public:
  explicit Bytes(std::string path) : path_(std::move(path)) {}

  std::uint64_t number(std::uint64_t at, size_t size) {
    std::uint64_t value = 0;
    while (size-- > 0) value = (value << 8U) | byte(at + size);
    return value;
  }

  std::string text(std::uint64_t at) {
    std::string found;
    for (; found.size() < page_size && byte(at) != 0; ++at) found += static_cast<char>(byte(at));
    return found;
  }

 private:
  static constexpr std::uint64_t page_size = 4096;

  unsigned char byte(std::uint64_t at) {
    const auto [page, is_new] = pages_.try_emplace(at / page_size);
    if (is_new && at < (std::uint64_t{1} << 40U)) {
      page->second = read_part(path_, at - (at % page_size), page_size);
    }
    return at % page_size < page->second.size()
               ? static_cast<unsigned char>(page->second[at % page_size])
               : 0;
  }

  std::string path_;
  std::map<std::uint64_t, std::string> pages_;
};

/// Visits a list whose items each hold, at `link`, the distance to the next.
template <typename Visit>
void follow(Bytes& file, std::uint64_t at, std::uint64_t link, const Visit& visit) {
  for (std::uint64_t count = 0, distance = at; distance != 0 && count < most_items / 16;
       ++count, at += distance) {
    visit(at);
    distance = file.number(at + link, 4);
  }
}

}  // namespace

std::optional<DynamicSection> read_dynamic_section(const std::string& path) {
  Bytes file(path);
  if (!file.text(0).starts_with("\177ELF\2\1")) return std::nullopt;
  std::map<std::uint64_t, std::uint64_t> offsets;  // of the loaded segments, by their addresses
  std::uint64_t table = 0;
  for (std::uint64_t at = 0; at < std::min(file.number(56, 2), most_items); ++at) {
    const std::uint64_t header = file.number(32, 8) + (at * file.number(54, 2));
    if (file.number(header, 4) == loaded) {
      offsets[file.number(header + 16, 8)] = file.number(header + 8, 8);
    }
    if (file.number(header, 4) == dynamic) table = file.number(header + 8, 8);
  }
  if (table == 0) return std::nullopt;

  std::multimap<std::uint64_t, std::uint64_t> tags;
  for (; tags.size() < most_items && file.number(table, 8) != 0; table += 16) {
    tags.emplace(file.number(table, 8), file.number(table + 8, 8));
  }
  const auto place_of = [&](Tag tag) -> std::uint64_t {
    const auto found = tags.find(tag);
    if (found == tags.end()) return 0;
    const auto after = offsets.upper_bound(found->second);
    return after == offsets.begin()
               ? 0
               : found->second - std::prev(after)->first + std::prev(after)->second;
  };
  const std::uint64_t names = place_of(strings);
  const auto name_at = [&](std::uint64_t at) { return file.text(names + file.number(at, 4)); };

  DynamicSection section;
  for (const auto& [tag, value] : tags) {
    if (tag == needed) section.needed.push_back(file.text(names + value));
    if (tag == rpath || tag == runpath) section.run_path = split(file.text(names + value), ':');
  }
  follow(file, place_of(definitions), 16, [&](std::uint64_t at) {
    section.versions.push_back(name_at(at + file.number(at + 12, 4)));
  });
  follow(file, place_of(needs), 12, [&](std::uint64_t at) {
    Strings& versions = section.needed_versions[name_at(at + 4)];
    follow(file, at + file.number(at + 8, 4), 12,
           [&](std::uint64_t each) { versions.push_back(name_at(each + 8)); });
  });
  return section;
}

}  // namespace cudaenv
