#include "core/quoting.hpp"

#include "platform/text.hpp"

namespace cudaenv {

std::string quote_sh(std::string_view text) {
  return cat("'", replace_all(text, "'", "'\\''"), "'");
}

std::string pasteable(std::string_view text) {
  return is_word(text, "/._-+:=,@") ? std::string(text) : quote_sh(text);
}

}  // namespace cudaenv
