#include "config/value_file.hpp"

#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv {

void write_value_file(const Format& format, const std::string& path, std::string_view value) {
  create_directories(parent_of(path));
  replace_file(path, with_header(format, cat(value, "\n")));
}

}  // namespace cudaenv
