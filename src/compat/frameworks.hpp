#pragma once

#include <array>
#include <optional>
#include <string>

#include "compat/facts.hpp"
#include "compat/verdict.hpp"

namespace cudaenv {

inline constexpr std::array<std::string_view, 4> framework_names{"torch", "tensorflow", "jax",
                                                                 "cupy"};

/// One build of a Python framework. With neither `built` nor `cuda` it is not known what it needs.
struct Framework {
  std::string name;  ///< one of `framework_names`
  Version release{};
  Version built{};  ///< the series that it was built with, if it wants that one
  Range cuda{};     ///< else those that it takes
  Version cudnn{};
  bool has_cuda = true;

  [[nodiscard]] bool is_known() const { return !built.empty() || !cuda.from.empty(); }
  /// Such as `TensorFlow 2.16`.
  [[nodiscard]] std::string label() const;
};

/// From `frameworks.toml`. `release` is as pip spells it, such as `2.16.1` or `2.5.1+cu121`.
Framework framework_of_release(std::string_view name, std::string_view release);

/// The toolkits that a tag in a wheel's or an image's name stands for: `cu121`, `cuda12.1`,
/// `cuda11x` or `cuda12`.
std::optional<Range> cuda_of_tag(std::string_view text);

/// Only PyTorch refuses another toolkit outright.
Verdict fit_framework(const Version& toolkit, const Framework& framework);

/// Such as `11.2 to 11.x`.
std::string describe_range(const Range& range);

}  // namespace cudaenv
