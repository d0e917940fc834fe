#include "core/nvcc_arguments.hpp"

#include <array>
#include "core/probing.hpp"

namespace cudaenv {

namespace {

using namespace std::string_view_literals;

/// The value of `arguments[at]` if that is one of `flags`: joined to it, after `=`, or the next
/// word.
template <typename Flags>
std::optional<std::string_view> value_of(const Flags& flags, const Strings& arguments, size_t at) {
  for (const std::string_view flag : flags) {
    std::string_view value = arguments[at];
    if (!value.starts_with(flag)) continue;
    value.remove_prefix(flag.size());
    if (flag.size() > 2 && !value.empty() && !value.starts_with('=') && flag != "-isystem") {
      continue;
    }
    if (value.starts_with('=')) value.remove_prefix(1);
    return value.empty() && at + 1 < arguments.size() ? std::string_view(arguments[at + 1]) : value;
  }
  return std::nullopt;
}

void scan_input(std::string_view word, NvccArguments& found) {
  if (!word.starts_with('-') &&
      matches_any(std::array{"*.o", "*.obj", "*.a", "*.so", "*.so.*"}, word)) {
    found.built_inputs.emplace_back(word);
  }
}

void scan_passed_options(std::string_view options, NvccArguments& found) {
  for (const auto& word : words(options, ", =\"\\")) {
    found.has_run_path |= word == "-rpath" || word == "--rpath" || word.starts_with("-R");
    found.has_run_path_tag |= word.ends_with("able-new-dtags");
    if (word.starts_with("-l")) found.libraries.push_back(word.substr(2));
    scan_input(word, found);
  }
}

void scan_architectures(std::string_view value, NvccArguments& found) {
  for (size_t at = value.find('_'); at != std::string_view::npos; at = value.find('_', at + 1)) {
    const std::string number(
        value.substr(at + 1, value.find_first_not_of("0123456789", at + 1) - at - 1));
    if (!number.empty() && !has(found.architectures, number)) found.architectures.push_back(number);
  }
}

void scan_link(const Strings& arguments, NvccArguments& found) {
  static constexpr std::array earlier_phases{"-c"sv,
                                             "--compile"sv,
                                             "-dc"sv,
                                             "--device-c"sv,
                                             "-dw"sv,
                                             "--device-w"sv,
                                             "-E"sv,
                                             "--preprocess"sv,
                                             "-M"sv,
                                             "-MM"sv,
                                             "--generate-dependencies"sv,
                                             "--generate-nonsystem-dependencies"sv,
                                             "-cuda"sv,
                                             "--cuda"sv,
                                             "-ptx"sv,
                                             "--ptx"sv,
                                             "-optix-ir"sv,
                                             "--optix-ir"sv,
                                             "-ltoir"sv,
                                             "--ltoir"sv,
                                             "-V"sv,
                                             "--version"sv};
  static constexpr std::array device_phases{"-cubin"sv,   "--cubin"sv, "-fatbin"sv,
                                            "--fatbin"sv, "-dlink"sv,  "--device-link"sv,
                                            "-lib"sv,     "--lib"sv};
  static constexpr std::array other_l_flags{"-lineinfo"sv, "-link"sv, "-ldir*"sv, "-lto"sv,
                                            "-lib"sv};
  found.links = found.combines = true;
  for (size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view argument = arguments[at];
    if (has(earlier_phases, argument)) {
      found.links = found.combines = false;
      return;
    }
    found.links &= !has(device_phases, argument);
    if (argument == "-o" || argument == "--output-file") {
      ++at;
    } else if (const auto options = value_of(
                   std::array{"-Xlinker", "--linker-options", "-Xcompiler", "--compiler-options"},
                   arguments, at)) {
      scan_passed_options(*options, found);
      if (!contains(argument, '=')) ++at;
    } else if (argument.starts_with("-Wl,")) {
      scan_passed_options(argument, found);
    } else if (value_of(std::array{"-cudart", "--cudart"}, arguments, at) == "shared") {
      found.libraries.emplace_back("cudart");
    } else if (const auto names = value_of(std::array{"-l", "--library"}, arguments, at)) {
      if (!matches_any(other_l_flags, argument)) append(found.libraries, words(*names, ",\""));
    } else {
      scan_input(argument, found);
    }
  }
}

}  // namespace

NvccArguments scan_nvcc_arguments(const Strings& arguments) {
  static constexpr std::array directory_flags{
      "-I"sv, "-L"sv, "-isystem"sv, "--include-path"sv, "--library-path"sv, "--system-include"sv};
  static constexpr std::array object_flags{"-c"sv,   "--compile"sv,  "-dc"sv,     "--device-c"sv,
                                           "-dw"sv,  "--device-w"sv, "-dlink"sv,  "--device-link"sv,
                                           "-lib"sv, "--lib"sv,      "-shared"sv, "--shared"sv};

  static constexpr std::array architecture_flags{"-arch"sv,    "--gpu-architecture"sv,
                                                 "-code"sv,    "--gpu-code"sv,
                                                 "-gencode"sv, "--generate-code"sv};
  NvccArguments found;
  for (size_t at = 1; at < arguments.size(); ++at) {
    const std::string_view argument = arguments[at];
    if (!argument.starts_with('-')) continue;
    found.makes_object |= has(object_flags, argument);
    if (const auto compiler = value_of(std::array{"-ccbin", "--compiler-bindir"}, arguments, at)) {
      found.names_host_compiler = true;
      found.host_compiler = *compiler;
    }
    scan_architectures(value_of(architecture_flags, arguments, at).value_or(""), found);
    append(found.directories, words(value_of(directory_flags, arguments, at).value_or(""), ",\""));
  }
  scan_link(arguments, found);
  return found;
}

Strings whole_nvcc_arguments(Strings arguments, const Variables& variables) {
  constexpr size_t most_files = 64;  // one may name itself
  const auto add = [&](const std::string& text) {
    for (const auto& word : words(text)) arguments.emplace_back(trim(word, "\""));
  };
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
