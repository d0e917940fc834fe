#pragma once

#include <span>
#include <string>
#include <string_view>

#include "core/environment.hpp"
#include "platform/quoting.hpp"

namespace cudaenv {

/// One way of writing changes to the environment. Every value stays text, whatever it holds; a
/// format that cannot hold a value throws.
struct Dialect {
  std::string_view name;
  std::string (*render)(const Changes& changes);
  /// Its output is saved and read in another environment, so it gets the changes that an empty
  /// environment would need, and puts lists in front of the reader's own.
  bool portable = false;
};

std::span<const Dialect* const> dialects();

/// Throws, naming the formats, if there is none of this name.
const Dialect& dialect_named(std::string_view name);

extern const Dialect cmd_dialect;
extern const Dialect dotenv_dialect;
extern const Dialect fish_dialect;
extern const Dialect github_dialect;
extern const Dialect json_dialect;
extern const Dialect matlab_dialect;
extern const Dialect pwsh_dialect;
extern const Dialect sh_dialect;

}  // namespace cudaenv
