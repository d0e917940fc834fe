#include "cli/commands/all.hpp"

namespace cudaenv {
namespace {

int run(App& app, const Arguments& /*arguments*/) {
  print_lines({app.root().path});
  return 0;
}

}  // namespace

Command root_command() {
  return {
      .name = "root",
      .summary = "Print the directory in which cudaenv keeps its files",
      .details = "It is CUDAENV_ROOT, or ~/.cudaenv.",
      .examples = {"ls \"$(cudaenv root)/versions\""},
      .run = run,
  };
}

}  // namespace cudaenv
