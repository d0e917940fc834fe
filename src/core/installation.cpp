#include "core/installation.hpp"

#include "platform/path.hpp"
#include "platform/process.hpp"

namespace cudaenv {

std::string companion_program(std::string_view name) {
  return join_path(parent_of(parent_of(own_path())), "libexec/cudaenv", program_file(name));
}

}  // namespace cudaenv
