#include "install/plan.hpp"

#include <array>

namespace cudaenv {

const Component* component_named(const Components& components, std::string_view name) {
  const auto found = std::ranges::find(components, name, &Component::name);
  return found == components.end() ? nullptr : &*found;
}

const Strings& platforms() {
  static const Strings names =
      words("linux-x86_64 linux-sbsa linux-aarch64 linux-ppc64le windows-x86_64 windows-arm64");
  return names;
}

std::uint64_t total_size(const Components& components) {
  std::uint64_t total = 0;
  for (const auto& component : components) total += component.size;
  return total;
}

bool is_sha256(std::string_view text) {
  return text.size() == 64 && text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_plain_word(std::string_view text) {
  return !text.empty() && text.size() <= 200 && text.find_first_of(".-") != 0 &&
         std::ranges::all_of(text, [](char c) {
           return is_letter(c) || is_digit(c) || c == '.' || c == '_' || c == '-' || c == '+';
         });
}

bool is_plain_relative(std::string_view path) {
  return !path.empty() && std::ranges::all_of(split(path, '/'), is_plain_word);
}

std::string format_size(std::uint64_t bytes) {
  if (bytes < 1000) return cat(std::to_string(bytes), " B");
  constexpr std::array units{" kB", " MB", " GB", " TB"};
  size_t unit = 0;
  std::uint64_t tenths = bytes / 100;
  for (; tenths >= 10'000 && unit + 1 < units.size(); tenths /= 1000) ++unit;
  return cat(std::to_string(tenths / 10), ".", std::to_string(tenths % 10), units.at(unit));
}

}  // namespace cudaenv
