#pragma once

#include <cstdint>

#include "compat/verdict.hpp"
#include "core/context.hpp"

namespace cudaenv {

/// `files` never starts nvidia-smi where a file tells the version, since it can take seconds.
enum class Ask : std::uint8_t { files, everything };

bool is_jetson(const Context& context);

Driver read_driver(const Context& context, Ask ask);

}  // namespace cudaenv
