#pragma once

#include <optional>
#include <string>

#include "core/index.hpp"

// Which gcc nvcc gets. It is judged at each call, because each machine and shell has its own.
namespace cudaenv {

/// At the limit's own precision. Nothing is too new for an empty limit.
inline bool is_too_new(const Version& compiler, const Version& limit) {
  return compiler.first(limit.size()) > limit;
}

/// What a home's nvcc profile puts first on PATH, ahead of any gcc that the toolkit brings.
inline constexpr std::string_view host_path_variable = "CUDAENV_HOST_PATH";

/// conda's compilers see only their own sysroot, so a home wraps them.
inline bool is_conda_compiler(std::string_view path) {
  return contains(base_name(path), "-conda-");
}

/// nvcc reads NVCC_CCBIN from 12.6 on.
bool reads_ccbin_variable(const Entry& entry);

/// The `gcc` that nvcc would find. ccache's stands for the next one.
std::optional<std::string> default_gcc(const Variables& variables);

/// The version of the compiler that is at `path` on this machine, if the manager has asked it.
std::optional<Version> known_version(const std::string& path,
                                     const std::vector<KnownCompiler>& known);

/// The directory of a home that holds links to the entry's host compiler at this position.
std::string host_directory(size_t position);

struct HostGcc {
  std::string compiler{};   ///< empty if nvcc is left with the default
  std::string directory{};  ///< in the home
  /// The default is unknown or too new, or the user's choice is missing, and the manager may help.
  bool is_in_doubt = false;
};

/// The user's choice; else, if the default is too new or missing, the best that the home has and
/// that is here.
HostGcc host_gcc_for(const Entry& entry, const Index& index, const Variables& variables);

}  // namespace cudaenv
