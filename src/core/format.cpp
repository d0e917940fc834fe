#include "core/format.hpp"

#include "platform/files.hpp"

namespace cudaenv {

void check_format(std::int64_t format, std::string_view path) {
  if (format <= current_format) return;
  throw LaterFormat(
      cat(path, " has format ", std::to_string(format), ", from a later release; this ",
          "cudaenv reads format ", std::to_string(current_format)),
      "upgrade cudaenv; the file was left as it is");
}

std::string with_header(std::string_view kind, std::string_view body) {
  return cat("cudaenv-", kind, " ", std::to_string(current_format), "\n", body);
}

std::optional<std::string_view> after_header(std::string_view kind, std::string_view content,
                                             std::string_view path) {
  const std::string start = cat("cudaenv-", kind, " ");
  const size_t end = content.find('\n');
  if (!content.starts_with(start) || end == std::string_view::npos) return std::nullopt;
  const auto format = parse_number(content.substr(start.size(), end - start.size()));
  if (!format) return std::nullopt;
  check_format(*format, path);
  return content.substr(end + 1);
}

std::optional<std::string> read_value_file(std::string_view kind, const std::string& path) {
  const std::string content = read_or_empty(path);
  const auto body = after_header(kind, content, path);
  if (!body || !body->ends_with('\n')) return std::nullopt;
  return std::string(body->substr(0, body->size() - 1));
}

}  // namespace cudaenv
