#pragma once

#include <string>
#include <string_view>

namespace cudaenv {

/// `text` as one word for sh, bash and zsh; for fish; and for PowerShell.
std::string quote_sh(std::string_view text);

std::string quote_fish(std::string_view text);
std::string quote_pwsh(std::string_view text);

/// For sh, without the quotes where they are not needed: for commands that people paste.
std::string pasteable(std::string_view text);

}  // namespace cudaenv
