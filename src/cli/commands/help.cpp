#include "cli/help.hpp"
#include "cli/commands/all.hpp"

namespace cudaenv {
namespace {

int run_help(App& /*app*/, const Arguments& arguments) {
  const auto name = arguments.operand(0);
  print(name ? command_help(command_named(*name)) : general_help());
  return 0;
}

}  // namespace

Command help_command() {
  return {
      .name = "help",
      .operands = "[COMMAND]",
      .summary = "Explain a command",
      .examples = {"cudaenv help local"},
      .most_operands = 1,
      .choices = [](App&) { return command_names(); },
      .run = run_help,
  };
}

}  // namespace cudaenv
