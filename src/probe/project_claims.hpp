#pragma once

#include <string>
#include <vector>

#include "compat/facts.hpp"

namespace cudaenv {

/// A line of a project's file that says which CUDA the project is for.
struct Claim {
  Range cuda;
  size_t line = 0;
  enum class Weight : std::uint8_t {
    firm,
    secondary,  ///< an index or conda's `cuda-version`, which a package in the same file outranks
    implied,    ///< by a framework's usual build, or by an extra that may not be installed
    none,       ///< the frameworks are built without CUDA
  };
  Weight weight = Weight::firm;
  std::string path{};
};
using Claims = std::vector<Claim>;

/// What a package says, as conda or pip spells it with its version: `cuda-version=12.3`,
/// `torch==2.5.1+cu121`.
void add_package_claim(Claims& claims, std::string_view specification, size_t line);
/// What the address of an index or a channel says.
void add_address_claim(Claims& claims, std::string_view address, size_t line);

// One for each kind of file.
Claims dockerfile_claims(std::string_view text);
Claims environment_claims(std::string_view text);
/// The files that it includes go to `includes`.
Claims requirements_claims(std::string_view text, Strings& includes);
Claims tool_versions_claims(std::string_view text);
/// For `pixi.toml`, `pyproject.toml`, `uv.lock` and `mise.toml`. Throws, naming the line, if it is
/// no TOML.
Claims toml_claims(std::string_view text, const std::string& path);

}  // namespace cudaenv
