#include "cli/choice.hpp"
#include "cli/commands/all.hpp"
#include "core/log.hpp"
#include "core/pin.hpp"
#include "toolkit/build_directories.hpp"

namespace cudaenv {
namespace {

int show(App& app) {
  const auto pin = nearest_pin(app);
  if (!pin) {
    throw Error("no local version is set for this directory", "run `cudaenv local VERSION`");
  }
  print_lines({pin->request.str()});
  return 0;
}

int run(App& app, const Arguments& arguments) {
  const std::string directory = app.context().working_directory();
  const auto choice = read_choice(app, arguments);
  if (!choice && !arguments.has("unset")) return show(app);

  store_request(join_path(directory, pin_name),
                choice ? std::optional(choice->request) : std::nullopt);
  if (!choice) return 0;
  warn_if_ineffective(app);
  warn_if_unfit(app, *choice);
  if (choice->entry != nullptr) {
    const Warnings stale = stale_build_directories(directory, *choice->entry, app.index());
    app.refuse_if_strict(stale);
    log::warn(stale);
  }
  return 0;
}

}  // namespace

Command local_command() {
  return {
      .name = "local",
      .operands = "[VERSION]",
      .summary = "Set or show the toolkit for this directory and all below it",
      .details =
          "The choice goes into `.cuda-version`, which belongs in version control. `12` and `12.4` "
          "mean the newest toolkit that starts so.",
      .examples = {"cudaenv local 12.4", "cudaenv local --for matlab=R2019a",
                   "cudaenv local --unset"},
      .flags = choice_flags(),
      .most_operands = 1,
      .choices = version_choices,
      .run = run,
  };
}

}  // namespace cudaenv
