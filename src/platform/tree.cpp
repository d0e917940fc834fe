#include "platform/tree.hpp"

#include <chrono>

#include "platform/process.hpp"

namespace cudaenv {

std::string unique_name(const std::string& path, std::string_view suffix) {
  // Containers and other machines have the same process numbers.
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return cat(path, ".", std::to_string(process_id()), "-", std::to_string(now % 1'000'000'000),
             suffix);
}

}  // namespace cudaenv
