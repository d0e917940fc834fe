#pragma once

#include <optional>
#include <string>
#include <vector>

#include "binary/device_code.hpp"
#include "binary/elf.hpp"

namespace cudaenv {

/// An object, an archive, a shared library, a program or a cubin.
struct BuiltFile {
  std::vector<Unit> units{};  ///< in the order in which they were linked
  std::optional<DynamicSection> dynamic{};
  /// It has been linked, so its relocatable units are only the sources of the others.
  bool is_linked = false;
  std::string other_kind{};  ///< what it is instead, if it is none of those
  Strings
      in_static_libraries{};  ///< toolkits that compiled only NVIDIA's code in it, and do not count

  /// Oldest first, such as `12.4`. Where only a PTX version tells, one may be `12.5 or 12.6`.
  [[nodiscard]] Strings toolkits() const;
  /// Those of them that cannot be `series`.
  [[nodiscard]] Strings toolkits_other_than(const Version& series) const;
  /// The units that hold what the GPU runs.
  [[nodiscard]] std::vector<const Unit*> runnable() const;
};

/// Throws Damaged. A thin archive's members are found from `directory`.
BuiltFile parse_built_file(const Bytes& file, const std::string& directory);

/// Throws, naming the file, if it is missing, unreadable or damaged.
BuiltFile read_built_file(const std::string& path);

/// The toolkits other than `series` that compiled the file; none if it cannot be read.
Strings other_toolkits_in(const std::string& path, const Version& series);

}  // namespace cudaenv
