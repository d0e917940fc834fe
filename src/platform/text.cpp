#include "platform/text.hpp"

#include <charconv>

namespace cudaenv {

bool is_word(std::string_view text, std::string_view punctuation) {
  return !text.empty() && std::ranges::all_of(text, [&](char c) {
    return is_letter(c) || is_digit(c) || contains(punctuation, c);
  });
}

Strings split(std::string_view text, char separator) {
  Strings fields;
  if (text.empty()) return fields;
  fields.reserve(static_cast<size_t>(std::ranges::count(text, separator)) + 1);
  for (size_t start = 0; start <= text.size();) {
    const size_t end = std::min(text.find(separator, start), text.size());
    fields.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return fields;
}

Strings words(std::string_view text, std::string_view separators) {
  Strings found;
  for (size_t start = text.find_first_not_of(separators); start < text.size();) {
    const size_t end = std::min(text.find_first_of(separators, start), text.size());
    found.emplace_back(text.substr(start, end - start));
    start = text.find_first_not_of(separators, end);
  }
  return found;
}

std::string join(const Strings& parts, std::string_view separator) {
  std::string result;
  for (const auto& part : parts) {
    if (&part != parts.data()) result += separator;
    result += part;
  }
  return result;
}

std::string some_of(Strings names) {
  constexpr size_t most = 10;
  if (names.size() <= most) return listed(names);
  const std::string rest = std::to_string(names.size() - most);
  names.resize(most);
  return cat(listed(names), " and ", rest, " more");
}

std::string listed(const Strings& names) {
  return names.empty() ? "none" : join(names, ", ");
}

std::string_view trim(std::string_view text, std::string_view blanks) {
  const size_t start = text.find_first_not_of(blanks);
  if (start == std::string_view::npos) return {};
  return text.substr(start, text.find_last_not_of(blanks) - start + 1);
}

std::string lower(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (size_t at = text.find(from); at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::string_view> line_after(std::string_view text, std::string_view marker) {
  const size_t at = text.find(marker);
  if (at == std::string_view::npos) return std::nullopt;
  text.remove_prefix(at + marker.size());
  return trim(text.substr(0, text.find('\n')));
}

std::optional<std::int64_t> parse_number(std::string_view text) {
  if (text.empty() || !is_digit(text.front())) return std::nullopt;
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

bool matches(std::string_view pattern, std::string_view text) {
  const size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == text;
  if (!text.starts_with(pattern.substr(0, star))) return false;
  for (size_t skip = star; skip <= text.size(); ++skip) {
    if (matches(pattern.substr(star + 1), text.substr(skip))) return true;
  }
  return false;
}

std::string hex(std::string_view bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<unsigned char>(c);
    text += {digits[byte >> 4U], digits[byte & 15U]};
  }
  return text;
}

std::string digest(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;  // FNV-1a
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return std::to_string(hash);
}

}  // namespace cudaenv
