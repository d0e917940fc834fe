#include "cli/commands/all.hpp"
#include "cli/for_flag.hpp"

namespace cudaenv {
namespace {

int run(App& app, const Arguments& arguments) {
  const Request request = parse_request(arguments.operand(0).value_or("latest"));
  if (arguments.has("known")) {
    print_lines({choose_known_for(targets_of(app, arguments), request).series().str()});
    return 0;
  }
  const Entry* entry = arguments.has("for")
                           ? &choose_for(targets_of(app, arguments), request, app.index())
                           : app.resolve(request).require();
  print_lines({app.index().selector(entry)});
  return 0;
}

}  // namespace

Command latest_command() {
  return {
      .name = "latest",
      .operands = "[PREFIX]",
      .summary = "Print the newest toolkit, or the newest that starts with PREFIX",
      .examples = {"cudaenv latest 12", "cudaenv latest --known --for driver=470.57,gpu=sm_70"},
      .flags = {for_flag(),
                {.name = "known",
                 .help = "answer from the table, whatever is installed",
                 .letter = 'k'}},
      .most_operands = 1,
      .choices = version_choices,
      .run = run,
  };
}

}  // namespace cudaenv
