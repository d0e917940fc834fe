#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/request.hpp"
#include "core/root.hpp"
#include "core/version.hpp"
#include "platform/variables.hpp"

namespace cudaenv {

/// How a toolkit became known, in the order in which ties are broken.
enum class Standing : std::uint8_t {
  installed,
  linked,
  discovered,
  incidental,  ///< a conda environment or wheel that was merely discovered
};

/// A known toolkit and its home. Lists stay as the index spells them, joined as PATH is, because a
/// shim reads every entry and looks into one.
struct Entry {
  std::string name;
  Version version;       ///< nvcc's own, such as 12.4.131, or as much of it as is known
  std::string releases;  ///< the NVIDIA releases that it may be, such as 12.4.1
  Standing standing = Standing::discovered;
  std::string origin;
  std::string toolkit;      ///< its directory, with links resolved
  std::string own_roots;    ///< directories, in every spelling seen, that hold nothing but it
  std::string tools;        ///< each directory, then the names of the tools in it
  std::string watched;      ///< the paths that an update changes
  std::string stamp;        ///< of `watched`, when the home was made
  std::int64_t serial = 0;  ///< sets its shims' size and time apart from every other home's
  Version
      gcc_limit;  ///< the newest gcc that it accepts; empty if not known, or if it picks its own
  /// The C++ compiler that nvcc is given: always if the user set it, else when the default is too
  /// new.
  std::string host_compiler;
  bool host_is_users = false;

  /// The real path of one of its tools.
  [[nodiscard]] std::optional<std::string> tool_path(std::string_view tool) const;
  [[nodiscard]] Strings tool_names() const;
  [[nodiscard]] bool matches(const Request& request) const;
  /// False once the toolkit has been updated or removed.
  [[nodiscard]] bool is_current() const;

  bool operator==(const Entry&) const = default;
};

/// Orders by number, oldest first.
bool older(const Entry& a, const Entry& b);

/// One toolkit can have two homes, when it is linked under a second name.
inline bool is_same_toolkit(const Entry* other, const Entry& entry) {
  return other != nullptr && other->toolkit == entry.toolkit;
}

/// nvcc reads NVCC_CCBIN from 12.6 on.
bool reads_ccbin_variable(const Entry& entry);

/// A compiler whose version the manager has asked.
struct KnownCompiler {
  std::string path;
  Version version;
  std::string stamp;
};

/// At the limit's own precision. Nothing is too new for an empty limit.
inline bool is_too_new(const Version& compiler, const Version& limit) {
  return compiler.first(limit.size()) > limit;
}

/// Where a path lies in a home.
struct HomePart {
  std::string name;
  std::string rest;
};

/// All that a shim knows about the machine.
struct Index {
  Root root;
  Strings root_spellings{};  ///< other paths that lead to the root
  std::string shim_stamp{};  ///< of the program that the shims were copied from
  std::vector<Entry> entries{};
  std::vector<KnownCompiler> compilers{};

  [[nodiscard]] const Entry* named(std::string_view name) const;
  /// What CUDA_HOME names. Windows needs privileges for links, so there it is the toolkit itself.
  [[nodiscard]] std::string home(std::string_view name) const;
  /// The toolkit that a request selects. Null for `system` too.
  [[nodiscard]] const Entry* find(const Request& request) const;
  /// The plainest request that selects `entry` and no other.
  [[nodiscard]] Request request_for(const Entry& entry) const;
  /// The same as it is typed; `system` for null.
  [[nodiscard]] std::string selector(const Entry* entry) const;

  /// Whether nvcc must be given the entry's host compiler under this PATH. It goes by the compilers
  /// that the manager has seen, and does not look at the disk.
  [[nodiscard]] bool needs_host_compiler(const Entry& entry, const Strings& path) const;

  /// Goes by the spelling of `path` alone; the home need not exist.
  [[nodiscard]] std::optional<HomePart> home_part(std::string_view path) const;
  /// Whether `path` is `shims/` or lies in a home.
  [[nodiscard]] bool owns(std::string_view path) const;
  /// The first such directory, or the end.
  [[nodiscard]] Strings::const_iterator first_owned(const Strings& directories) const;
  [[nodiscard]] bool is_on_path(const Variables& variables) const;
};

std::string serialize(const Index& index);

/// Nothing if `content` is damaged. Throws if it comes from a later release.
std::optional<Index> parse_index(const Root& root, std::string_view content, std::string_view path);

/// Nothing if the index is missing or damaged.
std::optional<Index> read_index(const Root& root);

}  // namespace cudaenv
