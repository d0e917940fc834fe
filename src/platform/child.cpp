#include "platform/child.hpp"

namespace cudaenv {

std::string last_words(const ChildResult& result) {
  constexpr size_t most_lines = 8;
  Strings said = lines(trim(result.err).empty() ? result.out : result.err);
  if (said.empty()) return cat("exit status ", std::to_string(result.status));
  if (said.size() > most_lines) said.erase(said.begin(), said.end() - most_lines);
  return join(said, "\n");
}

}  // namespace cudaenv
