#include "core/nvcc_arguments.hpp"

#include <array>

namespace cudaenv {

NvccArguments scan_nvcc_arguments(const Strings& arguments) {
  using namespace std::string_view_literals;
  static constexpr std::array directory_flags{
      "-I"sv, "-L"sv, "-isystem"sv, "--include-path"sv, "--library-path"sv, "--system-include"sv};
  static constexpr std::array object_flags{"-c"sv,   "--compile"sv,  "-dc"sv,     "--device-c"sv,
                                           "-dw"sv,  "--device-w"sv, "-dlink"sv,  "--device-link"sv,
                                           "-lib"sv, "--lib"sv,      "-shared"sv, "--shared"sv};

  NvccArguments found;
  for (size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view argument = arguments[at];
    if (!argument.starts_with('-')) continue;
    found.makes_object |= has(object_flags, argument);
    found.names_host_compiler |=
        argument.starts_with("-ccbin") || argument.starts_with("--compiler-bindir");
    for (const auto flag : directory_flags) {
      if (!argument.starts_with(flag)) continue;
      std::string_view value = argument.substr(flag.size());
      if (value.starts_with('=')) value.remove_prefix(1);
      if (value.empty() && at + 1 < arguments.size()) value = arguments[at + 1];
      for (auto& directory : words(value, ",\"")) found.directories.push_back(std::move(directory));
    }
  }
  return found;
}

}  // namespace cudaenv
