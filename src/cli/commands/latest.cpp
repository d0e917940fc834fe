#include "cli/commands/all.hpp"

namespace cudaenv {
namespace {

int run(App& app, const Arguments& arguments) {
  const Request request = parse_request(arguments.operand(0).value_or("latest"));
  const Entry* entry = resolve({request, Selection::Source::argument}, app.index());
  print_lines({entry != nullptr ? app.index().request_for(*entry).str() : "system"});
  return 0;
}

}  // namespace

Command latest_command() {
  return {
      .name = "latest",
      .operands = "[PREFIX]",
      .summary = "Print the newest toolkit, or the newest that starts with PREFIX",
      .examples = {"cudaenv latest", "cudaenv latest 12"},
      .most_operands = 1,
      .choices = version_choices,
      .run = run,
  };
}

}  // namespace cudaenv
