#include "binary/device_code.hpp"

#include "binary/decompress.hpp"
#include "binary/elf.hpp"
#include "compat/facts.hpp"

namespace cudaenv {
namespace {

constexpr std::uint64_t most_entries = 1'000'000;
constexpr std::uint64_t most_unpacked = std::uint64_t{2} << 30U;
/// How much of a cubin is searched for the note that names its toolkit, and of a small one for
/// code.
constexpr std::uint64_t longest_look = 8U << 20U;
constexpr std::uint64_t first_look = 16U << 10U;

enum Kind : std::uint8_t { ptx = 1, cubin = 2 };
enum Field : std::uint8_t {
  kind = 0,
  header_size = 4,
  payload_size = 8,
  packed_size = 16,
  minor = 24,
  major = 26,
  architecture = 28,
  flags = 40,
  unpacked_size = 56
};
enum Flag : std::uint32_t { lz4 = 0x2000, zstd = 0x8000, alone = 0x100000, family = 0x200000 };

int small_number(const Bytes& bytes, std::uint64_t at) {
  return static_cast<int>(bytes.number(at, 2));
}

bool has_old_abi(std::string_view start) {
  return start.size() >= 64 && start[8] < 8;
}

/// Up to ABI version 7 the ELF header's version is the toolkit's. Later cubins have a note.
std::vector<Version> toolkit_of_cubin(std::string_view start) {
  if (has_old_abi(start)) {
    const int number = static_cast<unsigned char>(start[20]);
    return number < 10 ? std::vector<Version>{} : std::vector{Version{number / 10, number % 10}};
  }
  const auto release = Version::after(start, "Cuda compilation tools, release ");
  return release ? std::vector{release->series()} : std::vector<Version>{};
}

std::vector<Version> toolkits_of_ptx(const Version& isa) {
  std::vector<Version> found;
  for (const auto& [series, known] : facts().ptx) {
    if (known == isa) found.push_back(series);
  }
  return found;
}

}  // namespace

std::string Image::name() const {
  return cat(is_ptx ? "compute_" : "sm_", std::to_string(architecture),
             std::string(suffix == 0 ? 0 : 1, suffix));
}

bool Image::runs_on(const Version& capability) const {
  const Version own{architecture / 10, architecture % 10};
  if (suffix == 'a') return capability == own;
  return capability >= own && (capability[0] == own[0] || (is_ptx && suffix == 0));
}

bool is_container(const Bytes& file) {
  return file.start(4) == "\x50\xed\x55\xba";
}

bool is_cubin(const Bytes& file) {
  constexpr std::uint64_t cuda = 190;
  return is_elf(file) && elf_machine(file) == cuda;
}

std::string DeviceCodeReader::payload(const Bytes& entry, std::uint64_t most) {
  const std::uint64_t marks = entry.number(flags, 8);
  const bool is_packed = (marks & (lz4 | zstd)) != 0;
  const Bytes stored =
      entry.part(entry.number(header_size, 4),
                 is_packed ? entry.number(packed_size, 4) : entry.number(payload_size, 8));
  most = std::min(most, is_packed ? entry.number(unpacked_size, 8) : stored.size());
  unpacked_ += most;
  if (unpacked_ > most_unpacked) {
    throw Damaged("more than 2 GiB of its device code would have to be unpacked");
  }
  if (!is_packed) return std::string(stored.start(most));
  // Zstandard unpacks whole blocks, and a run that LZ4 cannot pack grows a little.
  const std::string_view packed = stored.start(most + (most / 128) + (132U << 10U));
  return decompress((marks & lz4) != 0 ? Compression::lz4 : Compression::zstd, packed, most)
      .value_or("");
}

void DeviceCodeReader::identify(const Bytes& entry, Unit& unit) {
  const std::string start = payload(entry, first_look);
  const bool is_ptx = entry.number(kind, 2) == ptx;
  unit.has_code =
      start.empty() || start.size() == first_look ||
      (is_ptx ? contains(start, ".entry") || contains(start, ".func") : contains(start, ".text."));
  if (is_ptx) return;
  unit.toolkits = toolkit_of_cubin(start);
  for (const std::uint64_t most : {16 * first_look, longest_look}) {
    if (unit.toolkits.empty() && start.size() == first_look) {
      unit.toolkits = toolkit_of_cubin(payload(entry, most));
    }
  }
}

void DeviceCodeReader::add_container(const Bytes& entries, bool is_relocatable) {
  Unit unit;
  unit.is_relocatable = is_relocatable;
  std::optional<Bytes> first_cubin;
  std::optional<Bytes> first_ptx;
  for (std::uint64_t at = 0; at < entries.size();) {
    if (++entries_ > most_entries) {
      throw Damaged("it has more than a million pieces of device code");
    }
    const std::uint64_t header = entries.number(at + header_size, 4);
    const std::uint64_t size =
        entries.part(at + header, entries.number(at + payload_size, 8)).size();
    if (header < 48) throw Damaged("its device code is damaged");
    const Bytes entry = entries.part(at, header + size);
    at += entry.size();
    // The others, such as link-time optimisation's, are not for the driver.
    const std::uint64_t type = entry.number(kind, 2);
    if (type != ptx && type != cubin) continue;
    const std::uint64_t marks = entry.number(flags, 8);
    const bool is_familys = type == ptx && (marks & family) != 0;
    unit.images.insert({type == ptx, small_number(entry, architecture),
                        (marks & alone) != 0 ? 'a'
                        : is_familys         ? 'f'
                                             : '\0'});
    auto& first = type == ptx ? first_ptx : first_cubin;
    if (!first) first = entry;
  }
  unit.has_code = false;
  if (const auto& entry = first_cubin ? first_cubin : first_ptx) identify(*entry, unit);
  // Only now, since clang chooses its own PTX version.
  if (unit.toolkits.empty() && first_ptx) {
    unit.toolkits =
        toolkits_of_ptx({small_number(*first_ptx, major), small_number(*first_ptx, minor)});
  }
  if (entries.size() > 0) units.push_back(std::move(unit));
}

void DeviceCodeReader::add_containers(const Bytes& section, bool is_relocatable) {
  for (std::uint64_t at = 0; at + 16 <= section.size();) {
    if (section.number(at, 1) == 0) {  // the linker's padding
      ++at;
      continue;
    }
    const std::uint64_t header = section.number(at + 6, 2);
    if (!is_container(section.part(at, 4)) || header < 16) {
      throw Damaged("its device code is damaged");
    }
    const Bytes entries = section.part(at + header, section.number(at + 8, 8));
    add_container(entries, is_relocatable);
    at += header + entries.size();
  }
}

void DeviceCodeReader::add_cubin(const Bytes& cubin) {
  sections_named(cubin, {});  // which shows whether it is whole
  const std::uint64_t marks = cubin.number(48, 4);
  const std::string_view start = cubin.start(longest_look);
  const bool is_old = has_old_abi(start);
  Image image{false, static_cast<int>((is_old ? marks : marks >> 8U) & 0xffU)};
  if (is_old ? (marks & 0x800U) != 0 : contains(start, cat("-arch ", image.name(), "a "))) {
    image.suffix = 'a';
  }
  units.push_back({{image}, toolkit_of_cubin(start)});
}

}  // namespace cudaenv
