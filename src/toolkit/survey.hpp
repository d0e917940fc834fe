#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "compat/host_compiler.hpp"
#include "core/context.hpp"
#include "core/index.hpp"
#include "toolkit/home.hpp"
#include "toolkit/identify.hpp"

// Working out which homes the root should have, and their names. Nothing here writes.
namespace cudaenv {

/// The homes that exist, by name.
using Homes = std::map<std::string, HomeRecord>;

/// The homes' own records decide, so names outlive the index. `index` fills in for a lost record.
Homes read_homes(const Root& root, const std::optional<Index>& index);

struct Surveyed {
  Entry entry;
  Toolkit toolkit;
};

/// A discovered toolkit that is still there keeps its home and its name while a search path leaves
/// it out, because build trees and other shells go on using them.
bool is_dormant(const Entry& home);

/// Whether to read again the toolkits whose files look as they did.
enum class Depth : std::uint8_t { changes, everything };

/// Every toolkit that should have a home, oldest first. One that has a home keeps its name for as
/// long as it keeps its series. No `search_path` means that only known toolkits are looked at.
std::vector<Surveyed> survey(const Context& context, const std::optional<Strings>& search_path,
                             const Homes& homes, Depth depth, CompilerFinder& compilers);

}  // namespace cudaenv
