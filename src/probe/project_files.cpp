#include "probe/project_files.hpp"

#include "config/toml_file.hpp"
#include "core/log.hpp"
#include "platform/files.hpp"
#include "platform/path.hpp"

namespace cudaenv {
namespace {

using Found = std::optional<std::string>;

/// `requirement` is as PEP 508 writes it, such as `jax[cuda12]>=0.4`. CuPy's own wheels and Numba
/// are not among these: they load the toolkit's libraries.
Found if_it_brings_cuda(std::string_view requirement) {
  static const Strings always = words(
      "torch torchvision torchaudio pytorch-lightning lightning accelerate timm ultralytics "
      "xformers "
      "flash-attn deepspeed bitsandbytes peft trl sentence-transformers openai-whisper vllm sglang "
      "paddlepaddle-gpu jax-cuda* cuda-toolkit nvidia-cuda-* nvidia-cublas* nvidia-cudnn* "
      "nvidia-cufft* "
      "nvidia-cufile* nvidia-curand* nvidia-cusolver* nvidia-cusparse* nvidia-nccl* "
      "nvidia-nvjitlink* "
      "tensorrt cudf-cu* cuml-cu* cugraph-cu*");
  static const Strings with_extra = words(
      "jax[*cuda* jaxlib[*cuda* tensorflow[*cuda* tf-nightly[*cuda* onnxruntime-gpu[*cud* "
      "cupy*[*ctk* numba-cuda[*cu1* transformers[*torch* diffusers[*torch*");
  const std::string text =
      replace_all(lower(join(words(requirement.substr(0, requirement.find(';'))), "")), "_", "-");
  const std::string name =
      text.substr(0, text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-."));
  const std::string with_extras = text.substr(0, text.find(']'));
  const bool is_for_another =
      contains(text, "+cpu") || contains(text, "%2bcpu") || contains(text, "+rocm");
  if (is_for_another || (!matches_any(always, replace_all(name, ".", "-")) &&
                         !matches_any(with_extra, with_extras))) {
    return std::nullopt;
  }
  return name;
}

Found in_requirements(const std::string& path, int includes_left) {
  std::string text = read_file(path, 1U << 20U).value_or("");
  // PowerShell redirects to UTF-16, and the names are ASCII.
  std::erase_if(text, [](char c) { return c == '\0' || static_cast<unsigned char>(c) >= 0x80; });
  for (const auto& line : lines(text)) {
    const std::string_view code = trim(std::string_view(line).substr(0, line.find(" #")));
    Found found = if_it_brings_cuda(line_after(code, "#egg=").value_or(code));
    for (const std::string_view flag : {"--requirement", "-r"}) {
      if (!code.starts_with(flag) || includes_left <= 0) continue;
      found = in_requirements(absolute(trim(code.substr(flag.size()), " \t=\"'"), parent_of(path)),
                              includes_left /= 2);
    }
    if (found) return found;
  }
  return std::nullopt;
}

/// An array of requirements, a table of such arrays, or a table of packages as Poetry has.
Found in_dependencies(const toml::node* node) {
  if (node == nullptr) return std::nullopt;
  if (const auto* array = node->as_array()) {
    for (const auto& item : *array) {
      if (auto found = if_it_brings_cuda(item.value_or(""))) return found;
    }
  }
  if (const auto* table = node->as_table()) {
    for (const auto& [key, value] : *table) {
      if (value.is_array() && !value.is_array_of_tables()) {
        if (auto found = in_dependencies(&value)) return found;
        continue;
      }
      const toml::node_view package(value);
      std::string extras;
      if (const auto* named = package["extras"].as_array()) {
        for (const auto& extra : *named) extras += extra.value_or("");
      }
      if (auto found = if_it_brings_cuda(cat(key.str(), "[", extras, "]", package.value_or(""),
                                             package["version"].value_or("")))) {
        return found;
      }
    }
  }
  return std::nullopt;
}

toml::table read_table(const std::string& path) {
  return parse_toml(read_toml_text(path).value_or(""), std::nullopt, path, "");
}

Found in_pyproject(const std::string& path) {
  const toml::table table = read_table(path);
  std::vector<const toml::node*> lists;
  for (const auto& place :
       words("project.dependencies project.optional-dependencies dependency-groups "
             "build-system.requires "
             "tool.uv.dev-dependencies tool.pdm.dev-dependencies tool.pixi.pypi-dependencies "
             "tool.poetry.dependencies tool.poetry.dev-dependencies")) {
    lists.push_back(table.at_path(place).node());
  }
  if (const auto* groups = table.at_path("tool.poetry.group").as_table()) {
    for (const auto& [name, group] : *groups) {
      lists.push_back(toml::node_view(group)["dependencies"].node());
    }
  }
  for (const toml::node* list : lists) {
    if (auto found = in_dependencies(list)) return found;
  }
  return std::nullopt;
}

Found in_julia_project(const std::string& path) {
  const toml::table table = read_table(path);
  for (const auto& name :
       words("CUDA cuDNN cuTENSOR CUDA_Runtime_jll CUDNN_jll NCCL LuxCUDA Reactant")) {
    if (table["deps"][name]) return name;
  }
  return std::nullopt;
}

/// A lock has megabytes, which a TOML parser takes too long over for a change of directory. Tools
/// write it, always with a package's name and version first in its table.
Found in_lock(const std::string& path) {
  const std::string text = read_file(path, 32U << 20U).value_or("");
  constexpr std::string_view header = "[[package]]";
  if (!text.empty() && !contains(text, header)) throw cannot("read", path, "it lists no package");
  for (size_t at = text.find(header); at != std::string::npos; at = text.find(header, at + 1)) {
    const std::string_view start = std::string_view(text).substr(at, 200);
    const auto value = [&](std::string_view key) {
      return trim(line_after(start, key).value_or(""), " =\"");
    };
    if (auto found = if_it_brings_cuda(cat(value("\nname"), "==", value("\nversion")))) {
      return found;
    }
  }
  return std::nullopt;
}

}  // namespace

bool lists_packages(std::string_view name) {
  static const Strings patterns = words(
      "pyproject.toml uv.lock poetry.lock pdm.lock *requirements*.txt Project.toml "
      "JuliaProject.toml");
  return matches_any(patterns, name);
}

std::optional<std::string> cuda_package_in(const std::string& path) {
  try {
    if (path.ends_with(".txt")) return in_requirements(path, 16);
    if (path.ends_with(".lock")) return in_lock(path);
    return path.ends_with("Project.toml") ? in_julia_project(path) : in_pyproject(path);
  } catch (const Error& error) {
    log::debug(path, " counts as bringing nothing: ", error.what());
    return std::nullopt;
  }
}

}  // namespace cudaenv
