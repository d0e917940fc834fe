#pragma once

#include <optional>
#include <string>

#include "core/index.hpp"
#include "toolkit/layout.hpp"

// Making and removing homes. The caller holds the root's lock and has made its scratch directory.
namespace cudaenv {

/// The program that every shim is a copy of.
struct ShimProgram {
  std::string path;
  std::string stamp;

  [[nodiscard]] std::string bytes() const;
};

/// Finds it from the manager's own place. Throws if the installation lacks it.
ShimProgram shim_program();

/// Homes' shims differ in size as long as their serials differ modulo this.
inline constexpr std::int64_t shim_size_spread = 4096;

inline constexpr const char* home_record_name = ".cudaenv";

/// What a home says of itself. It is written last, so a home that has a current one is whole.
struct HomeRecord {
  Entry entry;
  std::string shim_stamp;

  bool operator==(const HomeRecord&) const = default;
};

/// Nothing if `directory` is not a home.
std::optional<HomeRecord> read_home_record(const std::string& directory);

/// Brings an existing home up to date where it stands, or makes a new one aside and moves it in.
void write_home(const Root& root, const Entry& entry, const Contents& contents,
                const ShimProgram& shim);

void remove_home(const Root& root, const std::string& name);

/// Makes `shims/` hold a shim for every tool of every toolkit.
void write_shims(const Index& index, const ShimProgram& shim);

/// Every tool of every toolkit, and nvcc even if there is none.
Strings all_tools(const Index& index);

}  // namespace cudaenv
