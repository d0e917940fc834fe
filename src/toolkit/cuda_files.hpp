#pragma once

#include <string>
#include <string_view>

#include "toolkit/layout.hpp"

// Picking CUDA's files out of directories, for the layouts.
namespace cudaenv {

using NameFilter = bool (*)(std::string_view name);

/// For directories that CUDA shares with other software.
bool is_cuda_header(std::string_view name);
bool is_cuda_library(std::string_view name);
/// One of those that NVIDIA releases apart from the toolkit.
bool is_add_on_library(std::string_view name);
bool is_cuda_tool(std::string_view name);

/// For a toolkit's own `bin`: all but installers, and the host compilers that people link there.
bool is_tool_of_own_bin(std::string_view name);

bool any_name(std::string_view name);

/// Adds the programs in `directory` that pass `filter`. A tool that is already there stays.
void add_tools(Contents& contents, const std::string& directory, NameFilter filter);

/// Makes `place` in the home a directory with a link to each entry of `directory` that passes
/// `filter`. Links that are already there stay, and `stubs` directories are merged.
void add_entries(Contents& contents, const std::string& place, const std::string& directory,
                 NameFilter filter);

/// Links `place` to the first of `candidates` that exists.
void link_first(Contents& contents, const std::string& place, const Strings& candidates);

/// `root/targets/<arch>-linux` for this machine, if it exists.
std::optional<std::string> target_directory(const std::string& root);

/// This processor as Debian's `-linux-gnu` directories spell it.
std::string debian_processor();

/// The names under `targets/` that nvcc may use on this machine, the usual one first.
Strings target_names();

}  // namespace cudaenv
