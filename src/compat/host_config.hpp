#pragma once

#include <string>
#include <string_view>

#include "compat/facts.hpp"

namespace cudaenv {

/// The limits that the text of a `host_config.h` enforces. It reads the conditions of the `#if`s
/// that guard an `#error`, because the messages are sometimes wrong.
CompilerLimits parse_host_config(std::string_view text);

/// Those of the header, with the table's for whatever it does not say.
CompilerLimits compiler_limits(std::string_view host_config, const Version& toolkit);

}  // namespace cudaenv
