#include "core/nvcc_arguments.hpp"

#include <array>
#include "core/probing.hpp"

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
      append(found.directories, words(value, ",\""));
    }
  }
  return found;
}

Strings whole_nvcc_arguments(Strings arguments, const Variables& variables) {
  constexpr size_t most_files = 64;  // one may name itself
  const auto add = [&](const std::string& text) { append(arguments, words(text)); };
  add(variables.get("NVCC_PREPEND_FLAGS"));
  add(variables.get("NVCC_APPEND_FLAGS"));
  for (size_t at = 1, files = 0; at < arguments.size() && files < most_files; ++at) {
    if (!arguments[at].starts_with("--options-file") && !arguments[at].starts_with("-optf")) {
      continue;
    }
    const std::string_view next =
        at + 1 < arguments.size() ? std::string_view(arguments[at + 1]) : "";
    for (const auto& file : words(line_after(arguments[at], "=").value_or(next), ",")) {
      add(readable_text(file));
      ++files;
    }
  }
  return arguments;
}

}  // namespace cudaenv
