#include "cli/commands/all.hpp"
#include "cli/help.hpp"

namespace cudaenv {
namespace {

int run(App& /*app*/, const Arguments& /*arguments*/) {
  print(manual_page());
  return 0;
}

}  // namespace

Command manual_command() {
  return {
      .name = "manual",

      .run = run,
  };
}

}  // namespace cudaenv
