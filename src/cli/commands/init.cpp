#include "cli/commands/all.hpp"
#include "core/log.hpp"
#include "core/system_tool.hpp"
#include "platform/process.hpp"
#include "shell/startup.hpp"

namespace cudaenv {
namespace {

int set_up(App& app, const Shell& shell, const Arguments& arguments) {
  const std::string line = startup_line(shell, Integration::shims_only, app.context());
  const std::string file = shell.startup_file(app.context());
  if (!arguments.has("install")) {
    log::info(cat("add this line to the end of ", file, ", or run `cudaenv init --install`"));
    print_lines({line});
  } else if (add_startup_line(file, line)) {
    log::info(cat("added a line to ", file), "open a new shell");
  } else {
    log::info(cat(file, " already sets cudaenv up"));
  }
  return 0;
}

int run(App& app, const Arguments& arguments) {
  const Shell& shell = choose_shell(arguments.operand(0), app.context());
  if (!arguments.has("path") || arguments.has("install")) return set_up(app, shell, arguments);
  Strings directories{app.root().shims()};
  if (!find_on_path("cudaenv", app.context().variables))
    directories.push_back(parent_of(own_path()));
  const std::string path =
      path_with(directories, app.index(), app.context().variables, Look::where_likely);
  print(shell.dialect->render({{"PATH", path}}));
  return 0;
}

}  // namespace

Command init_command() {
  return {
      .name = "init",
      .operands = "[SHELL]",
      .summary = "Set up the shell",
      .examples = {"cudaenv init --install", "eval \"$(cudaenv init --path)\""},
      .flags = {{"path", "print code that puts the shims on PATH"},
                {"install", "add the line to the shell's start-up file"}},
      .most_operands = 1,
      .run = run,
  };
}

}  // namespace cudaenv
