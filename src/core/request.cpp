#include "core/request.hpp"

#include <array>

#include "platform/error.hpp"
#include "platform/text.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view exact_name_prefix = "home:";
constexpr size_t longest_name = 100;

bool remove_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

/// `text` is in lower case.
std::optional<Version> parse_spelling(std::string_view text) {
  const bool branded = remove_prefix(text, "cuda") || remove_prefix(text, "cu");
  if (branded && text.find_first_of("-_/ ") == 0) text.remove_prefix(1);
  remove_prefix(text, "v");
  const auto version = Version::parse(replace_all(replace_all(text, "-", "."), "_", "."));
  if (version && branded && version->size() == 1) {
    const int packed = (*version)[0];
    if (packed >= 75 && packed <= 999) return Version{packed / 10, packed % 10};
  }
  return version;
}

bool has_name_characters(std::string_view text) {
  return is_word(text, "._-+") && text.size() <= longest_name && text.find_first_of("._-+") != 0;
}

/// A name that starts with a digit is a version and a suffix, so that `12.x` is not taken for one.
bool is_name(std::string_view text) {
  if (!has_name_characters(text)) return false;
  if (!is_digit(text.front())) return true;
  const size_t dash = text.find('-');
  return dash < text.size() - 1 && Version::parse(text.substr(0, dash));
}

/// What a word that people mistake for a CUDA version really is. `text` is in lower case.
std::string_view mistake_in(std::string_view text, const std::optional<Version>& number) {
  using namespace std::string_view_literals;
  if (number && (*number)[0] >= 300) return "it looks like a driver version";
  if (number && (*number)[0] >= 100) return "a dot is missing";
  if (number) return number->size() > 3 ? "it has more than three numbers" : "";
  if (text.empty()) return "it is empty";
  if (matches_any(std::array{"sm_*"sv, "sm-*"sv, "compute_*"sv}, text) ||
      (text.starts_with("sm") && parse_number(text.substr(2)))) {
    return "it is a GPU architecture";
  }
  if (has(std::array{"cpu"sv, "gpu"sv, "none"sv, "cuda"sv}, text)) return "it names no release";
  if (contains_any(text, "/\\") || text.starts_with('.')) {
    return "it is a path; `cudaenv link DIR NAME` gives a directory a name that can be selected";
  }
  if (contains_any(text, "<>=~^*") || text.ends_with(".x")) {
    return "ranges are not accepted, but `12` means the newest 12.x";
  }
  if (std::ranges::any_of(text, [](char c) { return static_cast<unsigned char>(c) > '~'; })) {
    return "it holds a character that is not ASCII";
  }
  return is_name(text) ? "" : "it is neither a number nor a toolkit's name";
}

}  // namespace

std::string Request::str() const {
  switch (kind) {
    case Kind::number:
      return number.str();
    case Kind::name:
      return Version::parse(name) ? cat(exact_name_prefix, name) : name;
    case Kind::latest:
      return "latest";
    case Kind::system:
      break;
  }
  return "system";
}

Request parse_request(std::string_view text, std::string_view origin) {
  text = trim(text);
  const std::string folded = lower(text);
  if (folded == "system") return {};
  if (folded == "latest") return {.kind = Request::Kind::latest};
  if (folded.starts_with(exact_name_prefix)) {
    const std::string_view name = text.substr(exact_name_prefix.size());
    if (!Version::parse(name)) {
      if (is_name(name)) return parse_request(name, origin);
    } else if (has_name_characters(name)) {
      return by_name(name);
    }
  }

  const auto number = parse_spelling(folded);
  if (const auto mistake = mistake_in(folded, number); !mistake.empty()) {
    const std::string shown = text.size() > 60 ? cat(text.substr(0, 60), "...") : std::string(text);
    throw Error(cat("`", shown, "` is not a CUDA version: ", mistake, set_by_note(origin)),
                "use a version such as 12.4; `cudaenv versions` lists those on this machine");
  }
  if (number) return by_number(*number);
  return by_name(text);
}

std::string set_by_note(std::string_view origin) {
  return origin.empty() ? "" : cat(" (set by ", origin, ")");
}

}  // namespace cudaenv
