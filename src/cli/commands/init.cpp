#include "cli/commands/all.hpp"
#include "shell/dialect.hpp"

namespace cudaenv {
namespace {

int run(App& app, const Arguments& /*arguments*/) {
  const std::string path =
      path_with({app.root().shims()}, app.index(), app.context().variables, Look::where_likely);
  print(sh_dialect.render({{"PATH", path}}));
  return 0;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .summary = "Set up the shell",
.examples = {"eval \"$(cudaenv init --path)\""},
.flags = {{"path", "print code that puts the shims on PATH"}},
      .run = run,
  };
}

}  // namespace cudaenv
