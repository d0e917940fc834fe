#pragma once

#include <string>
#include <string_view>

// What kind of program a toolkit's tool is, by its name.
namespace cudaenv {

/// A program that nvcc finds on PATH while it compiles.
bool is_nvcc_helper(std::string_view tool);

/// A tool that never starts the user's own program, so that LD_LIBRARY_PATH can harm nothing.
bool is_build_tool(std::string_view tool);

/// ccache or sccache, by its path.
bool is_ccache(std::string_view program);

/// The path that an nvcc in `directory` would have.
std::string nvcc_in(std::string_view directory);

}  // namespace cudaenv
