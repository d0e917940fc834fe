#include "platform/command_line.hpp"

namespace cudaenv {
namespace {

bool is_blank(char c) {
  return c == ' ' || c == '\t';
}

/// Reads the word at `at`, and moves `at` past it.
std::string read_word(std::string_view line, size_t& at, bool is_program) {
  std::string word;
  bool quoted = false;
  size_t backslashes = 0;
  for (; at < line.size() && (quoted || !is_blank(line[at])); ++at) {
    const char c = line[at];
    if (c != '"') {
      word += c;
      backslashes = c == '\\' && !is_program ? backslashes + 1 : 0;
      continue;
    }
    word.resize(word.size() - ((backslashes + 1) / 2));
    if (backslashes % 2 == 1) {
      word += '"';
    } else if (quoted && !is_program && line.substr(at + 1).starts_with('"')) {
      word += line[at++];
    } else {
      quoted = !quoted;
    }
    backslashes = 0;
  }
  return word;
}

std::string quote_word(std::string_view word) {
  if (!word.empty() && !contains_any(word, " \t\"")) return std::string(word);
  std::string quoted = "\"";
  size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + "\"";
}

}  // namespace

std::vector<CommandWord> split_command_line(std::string_view line) {
  std::vector<CommandWord> found;
  for (size_t at = 0; at < line.size();) {
    const size_t start = at;
    found.push_back({read_word(line, at, found.empty()), start});
    while (at < line.size() && is_blank(line[at])) ++at;
  }
  return found;
}

std::string make_command_line(const Strings& arguments, std::string_view own_line) {
  const std::vector<CommandWord> own = split_command_line(own_line);
  size_t shared = 0;
  while (shared + 1 < std::min(own.size(), arguments.size()) &&
         own[own.size() - 1 - shared].value == arguments[arguments.size() - 1 - shared]) {
    ++shared;
  }
  std::string line = cat("\"", arguments.front(), "\"");
  for (size_t at = 1; at + shared < arguments.size(); ++at) line += " " + quote_word(arguments[at]);
  return shared == 0 ? line : cat(line, " ", own_line.substr(own[own.size() - shared].offset));
}

}  // namespace cudaenv
