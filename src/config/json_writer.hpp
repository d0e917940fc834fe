#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace cudaenv {

/// JSON to write. It keeps the library's header, which is slow to compile, out of the other files.
class Json {
 public:
  using Fields = std::vector<std::pair<std::string, Json>>;

  /// Throws unless the text is UTF-8.
  Json(const std::string& text);
  explicit Json(std::uint64_t number);
  static Json truth(bool value);
  /// `null` for empty text.
  static Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }
  /// For text that only informs: bytes that are not UTF-8 come out as U+FFFD.
  static Json lossy(const std::string& text);
  static Json object(const Fields& fields);
  static Json array(const std::vector<Json>& items);

  /// With a final newline.
  [[nodiscard]] std::string dump() const;

 private:
  Json();
  std::shared_ptr<void> node_;
};

}  // namespace cudaenv
