#include "core/tools.hpp"

#include <array>

#include "platform/path.hpp"

namespace cudaenv {

using namespace std::string_view_literals;

bool is_nvcc_helper(std::string_view tool) {
  constexpr std::array helpers{
      "ptxas"sv, "nvlink"sv,   "fatbinary"sv, "cudafe"sv,   "cudafe++"sv,           "cicc"sv,
      "bin2c"sv, "filehash"sv, "tileiras"sv,  "nvopencc"sv, "__nvcc_device_query"sv};
  return has(helpers, tool);
}

bool is_build_tool(std::string_view tool) {
  constexpr std::array others{"nvcc"sv, "cuobjdump"sv, "nvdisasm"sv, "nvprune"sv, "cu++filt"sv};
  return has(others, tool) || is_nvcc_helper(tool);
}

std::string_view component_with(std::string_view tool) {
  for (const auto& [name, component] : optional_tools) {
    if (name == tool) return component;
  }
  return {};
}

bool is_ccache(std::string_view program) {
  return program_name(program).ends_with("ccache");
}

std::string nvcc_in(std::string_view directory) {
  return join_path(directory, program_file("nvcc"));
}

}  // namespace cudaenv
