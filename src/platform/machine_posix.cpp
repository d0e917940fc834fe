#include <sys/utsname.h>

#include "platform/machine.hpp"

namespace cudaenv {

std::string processor_name() {
  utsname names{};
  ::uname(&names);
  return static_cast<const char*>(names.machine);
}

Strings local_drives() {
  return {"/"};
}

}  // namespace cudaenv
