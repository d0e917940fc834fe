#include "probe/project_claims.hpp"

#include <map>
#include <utility>

#include "compat/frameworks.hpp"
#include "platform/path.hpp"

namespace cudaenv {
namespace {

/// Calls `visit` with each line's code and number. A backslash at the end joins the next line to
/// it.
template <typename Visit>
void each_line(std::string_view text, const Visit& visit) {
  std::string code;
  size_t first = 0;
  size_t number = 0;
  for (const auto& line :
       split(replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n") + "\n", '\n')) {
    ++number;
    if (trim(line).starts_with('#')) continue;
    if (code.empty()) first = number;
    code += trim(std::string_view(line).substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (code.ends_with('\\')) {
      code.back() = ' ';
    } else if (!code.empty()) {
      visit(std::exchange(code, ""), first);
    }
  }
}

/// The versions that a constraint such as `==12.3.*` or `>=12.0,<12.5` lets through.
Range range_of(std::string_view constraint) {
  Range range;
  for (const auto& part : words(trim(constraint, " \t()\"'"), ",")) {
    const auto version = Version::parse_start(trim(part, "<>=~ v"));
    const std::string_view sign = trim(part).substr(0, 2);
    if (!version) continue;
    if (sign.starts_with('>')) {
      range.from = *version;
    } else if (sign.starts_with('<') && sign != "<=" && (*version)[2] == 0) {
      range.to = (*version)[1] == 0 ? Version{(*version)[0] - 1}
                                    : Version{(*version)[0], (*version)[1] - 1};
    } else {
      range = {sign.starts_with('<') ? range.from : *version, *version};
    }
  }
  return range;
}

void add_range(Claims& claims, const Range& range, size_t line,
               Claim::Weight weight = Claim::Weight::firm) {
  const int major = std::max(range.from[0], range.to[0]);
  if (major >= 7 && major < 100) {
    claims.push_back({{range.from.series(), range.to.series()}, line, weight});
  }
}

/// Whether a requirement's marker, after `;`, leaves this system out.
bool is_for_another_system(std::string_view specification) {
  const std::string marker =
      lower(join(words(line_after(specification, ";").value_or(""), " '\""), ""));
  const std::string own(conventions.name.substr(0, 3));
  const bool names_system = matches_any(words("*sys_platform==* *platform_system==*"), marker);
  return contains(marker, "!=" + own) || (names_system && !contains(marker, "==" + own));
}

void add_implied(Claims& claims, std::string_view framework, std::string_view release,
                 size_t line) {
  const Version built = framework_of_release(framework, release).built;
  if (!built.empty()) claims.push_back({{built, built}, line, Claim::Weight::implied});
}

/// `$NAME`, `${NAME}` and `${NAME:-DEFAULT}`.
std::string expand(std::string_view text,
                   const std::map<std::string, std::string, std::less<>>& values) {
  constexpr size_t longest = 1000;  // arguments can double each other
  std::string result;
  for (size_t at = text.find('$'); at != std::string_view::npos && result.size() < longest;
       at = text.find('$')) {
    result += text.substr(0, at);
    const bool has_braces = text.substr(at).starts_with("${");
    text.remove_prefix(at + (has_braces ? 2 : 1));
    size_t end = 0;
    while (end < text.size() && is_word(text.substr(end, 1), "_")) ++end;
    const auto value = values.find(text.substr(0, end));
    const size_t close = has_braces ? std::min(text.find('}'), text.size()) : end;
    result += value != values.end() && !value->second.empty()
                  ? value->second
                  : line_after(text.substr(0, close), "-").value_or("");
    text.remove_prefix(std::min(close + (has_braces ? 1 : 0), text.size()));
  }
  return cat(result, text).substr(0, longest);
}

void add_image_claim(Claims& claims, const std::string& image, size_t line) {
  const std::string named = lower(image.substr(0, image.find('@')));
  const size_t colon = named.rfind(':');
  if (colon == std::string::npos) return;
  const std::string repository = named.substr(0, colon);
  const std::string tag = named.substr(colon + 1);
  if (has(words("cuda cudagl l4t-cuda"), base_name(repository))) {
    const Version version = Version::parse_start(tag).value_or(Version{});
    add_range(claims, {version, version}, line);
  } else if (const auto cuda = cuda_of_tag(tag)) {
    claims.push_back({*cuda, line});
  } else if (repository.ends_with("tensorflow/tensorflow") && contains(tag, "gpu")) {
    add_implied(claims, "tensorflow", tag, line);
  }
}

}  // namespace

void add_package_claim(Claims& claims, std::string_view specification, size_t line) {
  static const Strings toolkit_packages = words(
      "cuda cuda-version cudatoolkit cudatoolkit-dev cuda-toolkit cuda-nvcc cuda-compiler "
      "cuda-cudart cuda-cudart-dev cuda-runtime "
      "pytorch-cuda nvidia-cuda-runtime nvidia-cuda-runtime-cu1*");
  std::string text = replace_all(
      lower(trim(specification.substr(0, specification.find(';')), " \t\"'")), "_", "-");
  if (const size_t channel = text.find("::"); channel != std::string::npos) {
    add_address_claim(claims, text.substr(0, channel), line);
    text.erase(0, channel + 2);
  }
  const std::string name =
      text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-."));
  const size_t extras = text.find(']');
  const std::string constraint =
      text.substr(extras == std::string::npos ? name.size() : extras + 1);
  const Range range = range_of(constraint);
  const auto version = range.from == range.to ? std::optional(range.from) : std::nullopt;
  if (is_for_another_system(specification)) return;
  if (matches_any(toolkit_packages, name)) {
    add_range(claims, range, line,
              name == "cuda-version" ? Claim::Weight::secondary : Claim::Weight::firm);
  } else if (matches_any(words("torch* pytorch xformers cupy-cuda* jax* mxnet-cu*"), name)) {
    if (const auto cuda = cuda_of_tag(replace_all(text.substr(0, text.find(" --")), "%2b", "+"))) {
      claims.push_back({*cuda, line});
    } else if (contains(constraint, '+')) {
      claims.push_back({{}, line, Claim::Weight::none});
    } else if (name == "torch" && version && version->size() >= 2) {
      add_implied(claims, name, version->str(), line);
    }
  } else if ((name == "tensorflow" || name == "tensorflow-gpu") && version &&
             version->size() >= 2) {
    add_implied(claims, "tensorflow", version->str(), line);
  }
}

void add_address_claim(Claims& claims, std::string_view address, size_t line) {
  const size_t at = std::min(address.find("/whl/"), address.find("/label/"));
  if (at == std::string_view::npos) return;
  if (const auto cuda = cuda_of_tag(address.substr(at))) {
    claims.push_back({*cuda, line, Claim::Weight::secondary});
  } else if (matches_any(words("*/cpu* */rocm* */xpu*"), address.substr(at))) {
    claims.push_back({{}, line, Claim::Weight::none});
  }
}

Claims dockerfile_claims(std::string_view text) {
  Claims claims;
  std::map<std::string, std::string, std::less<>> arguments;
  std::string here_document;  // the word that ends it
  bool is_in_stage = false;   // where an ARG is the stage's own, and no FROM sees it
  each_line(text, [&](const std::string& code, size_t line) {
    Strings parts = words(replace_all(replace_all(code, "\"", ""), "'", ""));
    std::erase_if(parts, [](const std::string& part) { return part.starts_with("--"); });
    if (!here_document.empty()) {
      if (code == here_document) here_document.clear();
      return;
    }
    if (const Strings marks = words(line_after(code, "<<").value_or(""), " -\"'>");
        !marks.empty() && is_word(marks.front(), "_")) {
      here_document = marks.front();
    }
    if (parts.size() < 2) return;
    if (lower(parts.front()) == "from") {
      add_image_claim(claims, expand(parts[1], arguments), line);
      is_in_stage = true;
    }
    for (const auto& part : lower(parts.front()) == "arg" && !is_in_stage ? parts : Strings{}) {
      if (const auto value = line_after(part, "=")) {
        arguments[part.substr(0, part.find('='))] = expand(*value, arguments);
      }
    }
  });
  return claims;
}

Claims environment_claims(std::string_view text) {
  Claims claims;
  each_line(text, [&](const std::string& code, size_t line) {
    // Lists have an item on each line, or all of them in brackets.
    const size_t bracket = code.starts_with('-') ? std::string::npos : code.find('[');
    for (const auto& item : bracket == std::string::npos
                                ? Strings{code.substr(1)}
                                : split(trim(code.substr(bracket), "[]"), ',')) {
      if (bracket == std::string::npos && !code.starts_with('-')) continue;
      const size_t before = claims.size();
      add_package_claim(claims, item, line);
      if (claims.size() == before) add_address_claim(claims, item, line);
    }
  });
  return claims;
}

Claims requirements_claims(std::string_view text, Strings& includes) {
  Claims claims;
  each_line(text, [&](const std::string& code, size_t line) {
    for (const std::string_view flag : {"--requirement", "--constraint", "-r", "-c"}) {
      if (code.starts_with(flag)) {
        includes.emplace_back(trim(std::string_view(code).substr(flag.size()), " \t=\"'"));
      }
    }
    (code.starts_with('-') ? add_address_claim : add_package_claim)(claims, code, line);
  });
  return claims;
}

Claims tool_versions_claims(std::string_view text) {
  Claims claims;
  each_line(text, [&](const std::string& code, size_t line) {
    if (const Strings parts = words(code); parts.size() >= 2) {
      add_package_claim(claims, cat(parts[0], "=", parts[1]), line);
    }
  });
  return claims;
}

}  // namespace cudaenv
