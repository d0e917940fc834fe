#include "config/value_file.hpp"

#include "core/format.hpp"
#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv {

void write_value_file(std::string_view kind, const std::string& path, std::string_view value) {
  create_directories(parent_of(path));
  replace_file(path, with_header(kind, cat(value, "\n")));
}

}  // namespace cudaenv
