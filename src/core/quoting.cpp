#include "core/quoting.hpp"

#include "platform/text.hpp"

namespace cudaenv {

std::string quote_sh(std::string_view text) {
  return cat("'", replace_all(text, "'", "'\\''"), "'");
}

std::string pasteable(std::string_view text) {
  const auto plain = [](char c) {
    return is_letter(c) || is_digit(c) || contains("/._-+:=,@", std::string_view(&c, 1));
  };
  if (!text.empty() && std::ranges::all_of(text, plain)) return std::string(text);
  return quote_sh(text);
}

}  // namespace cudaenv
