#pragma once

#include <string>

namespace cudaenv {

/// In lower-case hexadecimal. Reads the file piece by piece, and throws if it cannot.
std::string sha256_of_file(const std::string& path);

}  // namespace cudaenv
