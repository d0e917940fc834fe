#pragma once

#include <string_view>
#include <vector>

#include "platform/text.hpp"

// What commands print for scripts and people to read.
namespace cudaenv {

/// Writes data to standard output. Throws if it cannot, so that a full disk is not a success.
void print(std::string_view text);

void print_lines(const Strings& rows);

/// Rows as aligned columns.
Strings align(const std::vector<Strings>& rows);

}  // namespace cudaenv
