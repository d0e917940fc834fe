#include "cli/commands/all.hpp"
#include "core/system_tool.hpp"

namespace cudaenv {
namespace {

int run(App& app, const Arguments& arguments) {
  const auto typed = arguments.operand(0);
  const Selection selection =
      typed ? Selection{parse_request(*typed), Selection::Source::argument} : app.selection();
  const Index& index = app.index(selection.request);
  const Entry* entry = toolkit_behind(selection, app.context(), index);
  if (entry == nullptr) {
    throw Error(cat("`system` is not a known toolkit", selection.origin_note()),
                "select one from `cudaenv versions`");
  }
  print_lines({index.home(entry->name)});
  return 0;
}

}  // namespace

Command prefix_command() {
  return {
      .name = "prefix",
      .operands = "[VERSION]",
      .summary = "Print a toolkit's home, the directory that CUDA_HOME names",
      .examples = {"cudaenv prefix", "cudaenv prefix 12.4"},
      .most_operands = 1,
      .choices = version_choices,
      .run = run,
  };
}

}  // namespace cudaenv
