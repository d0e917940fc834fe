#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "binary/bytes.hpp"
#include "platform/text.hpp"

// Reading ELF files. Nothing is loaded or run.
namespace cudaenv {

/// Whether it starts as a 64-bit little-endian ELF file does.
bool is_elf(const Bytes& file);

/// The number of the processor that an ELF file is for.
inline std::uint64_t elf_machine(const Bytes& file) {
  return file.number(18, 2);
}

/// The sections that have one of these names.
std::multimap<std::string, Bytes> sections_named(const Bytes& file, const Strings& names);

/// What a program or a shared library asks of the loader.
struct DynamicSection {
  std::uint64_t machine = 0;
  bool is_program = false;
  std::string soname;
  Strings needed;
  Strings run_path;  ///< DT_RUNPATH, else DT_RPATH, with `$ORIGIN` as it is written
  bool is_rpath = false;
  bool shuns_defaults = false;                     ///< linked with `-z nodefaultlib`
  std::map<std::string, Strings> needed_versions;  ///< by library
  Strings versions;                                ///< those that it defines
};

/// Nothing unless it is an ELF file with such a section.
std::optional<DynamicSection> dynamic_section(const Bytes& file);

/// The same, and nothing also for a file that is missing, unreadable or damaged.
std::optional<DynamicSection> read_dynamic_section(const std::string& path);

}  // namespace cudaenv
