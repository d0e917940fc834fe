#pragma once

#include <map>
#include <optional>
#include <string>

#include "platform/text.hpp"

namespace cudaenv {

/// What a program or a shared library asks of the loader.
struct DynamicSection {
  Strings needed;
  Strings run_path;  ///< DT_RUNPATH, else DT_RPATH, with `$ORIGIN` as it is written
  std::map<std::string, Strings> needed_versions;  ///< by library
  Strings versions;                                ///< those that it defines
};

/// Nothing unless it is a 64-bit little-endian ELF file with such a section. Reads a few pages and
/// loads nothing. Of a damaged file it gives what can be read.
std::optional<DynamicSection> read_dynamic_section(const std::string& path);

}  // namespace cudaenv
