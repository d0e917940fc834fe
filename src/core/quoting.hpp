#pragma once

#include <string>
#include <string_view>

namespace cudaenv {

/// `text` as one word for sh, bash and zsh.
std::string quote_sh(std::string_view text);

/// The same, without the quotes where they are not needed: for commands that people paste.
std::string pasteable(std::string_view text);

}  // namespace cudaenv
