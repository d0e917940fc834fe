#include "binary/elf.hpp"

#include "core/probing.hpp"
#include "platform/path.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t most_items = 4096;
constexpr std::uint64_t most_sections = 1U << 20U;
constexpr std::uint64_t section_header_size = 64;

enum Segment : std::uint8_t { loaded = 1, dynamic = 2, interpreter = 3 };
enum Tag : std::uint32_t {
  needed = 1,
  strings = 5,
  soname = 14,
  rpath = 15,
  runpath = 29,
  flags_1 = 0x6ffffffb,
  definitions = 0x6ffffffc,
  needs = 0x6ffffffe
};

/// Visits a list whose items each hold, at `link`, the distance to the next.
template <typename Visit>
void follow(const Bytes& file, std::uint64_t at, std::uint64_t link, const Visit& visit) {
  for (std::uint64_t count = 0, distance = at; distance != 0 && count < most_items / 32;
       ++count, at += distance) {
    visit(at);
    distance = file.number(at + link, 4);
  }
}

}  // namespace

bool is_elf(const Bytes& file) {
  return file.start(6) == "\177ELF\2\1";
}

std::multimap<std::string, Bytes> sections_named(const Bytes& file, const Strings& names) {
  const std::uint64_t place = file.number(40, 8);
  std::uint64_t count = file.number(60, 2);
  std::uint64_t names_at = file.number(62, 2);
  if (place == 0) return {};
  // Numbers that are too large for the file's header are in that of the first section.
  if (count == 0) count = file.part(place, section_header_size).number(32, 8);
  if (names_at == 0xffff) names_at = file.part(place, section_header_size).number(40, 4);
  if (count > most_sections) throw Damaged("it has more than a million sections");
  const Bytes table = file.part(place, count * section_header_size);
  const auto content = [&](std::uint64_t at) {
    const Bytes header = table.part(at * section_header_size, section_header_size);
    const std::uint64_t offset = header.number(24, 8);
    return file.part(offset, header.number(32, 8));
  };
  const std::string spellings(content(names_at).start(32U << 20U));

  constexpr std::uint64_t with_content = 1;
  std::multimap<std::string, Bytes> found;
  for (std::uint64_t at = 0; at < count; ++at) {
    const std::uint64_t name = table.number(at * section_header_size, 4);
    if (name >= spellings.size() ||
        table.number((at * section_header_size) + 4, 4) != with_content) {
      continue;
    }
    for (const auto& each : names) {
      if (spellings.compare(name, each.size() + 1, each.c_str(), each.size() + 1) == 0) {
        found.emplace(each, content(at));
      }
    }
  }
  return found;
}

std::optional<DynamicSection> dynamic_section(const Bytes& file) {
  if (!is_elf(file)) return std::nullopt;
  DynamicSection section;
  section.machine = elf_machine(file);
  std::map<std::uint64_t, std::uint64_t> offsets;  // of the loaded segments, by their addresses
  std::uint64_t table = 0;
  for (std::uint64_t at = 0; at < std::min(file.number(56, 2), most_items); ++at) {
    const Bytes header = file.part(file.number(32, 8) + (at * file.number(54, 2)), 56);
    const std::uint64_t type = header.number(0, 4);
    if (type == loaded) offsets[header.number(16, 8)] = header.number(8, 8);
    // A file of debugging information keeps the header and not the content.
    if (type == dynamic && header.number(32, 8) != 0) table = header.number(8, 8);
    section.is_program |= type == interpreter;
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

  constexpr std::uint64_t no_default_libraries = 0x800;
  section.is_rpath = !tags.contains(runpath);
  for (const auto& [tag, value] : tags) {
    if (tag == needed) section.needed.push_back(file.text(names + value));
    if (tag == soname) section.soname = file.text(names + value);
    if (tag == flags_1) section.shuns_defaults = (value & no_default_libraries) != 0;
    if (tag == (section.is_rpath ? rpath : runpath)) {
      section.run_path = split(file.text(names + value), ':');
    }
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

std::optional<DynamicSection> read_dynamic_section(const std::string& path) {
  try {
    return if_readable([&] {
      const FileStatus status = file_status(path).value_or(FileStatus{});
      return status.type == FileType::regular ? dynamic_section(Bytes::of_file(path, status.size))
                                              : std::nullopt;
    });
  } catch (const Damaged&) {
    return std::nullopt;
  }
}

}  // namespace cudaenv
