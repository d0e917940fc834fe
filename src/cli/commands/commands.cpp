#include "cli/commands/all.hpp"

namespace cudaenv {
namespace {

int run_commands(App& /*app*/, const Arguments& /*arguments*/) {
  print_lines(command_names());
  return 0;
}

}  // namespace

Command commands_command() {
  return {
      .name = "commands",
      .summary = "List the commands",
      .examples = {"cudaenv commands"},
      .run = run_commands,
  };
}

}  // namespace cudaenv
