#include "cli/commands/all.hpp"
#include "toolkit/registration.hpp"

namespace cudaenv {
namespace {

Strings linked_names(App& app) {
  Strings names;
  for (const auto& registration : read_registrations(app.root())) {
    if (registration.standing == Standing::linked) names.push_back(registration.name);
  }
  return names;
}

int run(App& app, const Arguments& arguments) {
  const std::string& name = arguments.operands.front();
  const Strings names = linked_names(app);
  if (!has(names, name)) {
    throw Error(cat("no linked toolkit is named `", name, "`\nlinked: ", listed(names)),
                "a toolkit that was discovered goes when its directory does");
  }
  app.settings();  // broken settings must stop the command before it changes anything
  remove_registration(app.root(), {name, Standing::linked, ""});
  app.refresh();
  return 0;
}

}  // namespace

Command unlink_command() {
  return {
      .name = "unlink",
      .operands = "NAME",
      .summary = "Forget a linked toolkit",
      .details = "The toolkit itself is left as it is.",
      .examples = {"cudaenv unlink 12.4-patched"},
      .least_operands = 1,
      .most_operands = 1,
      .choices = linked_names,
      .run = run,
  };
}

}  // namespace cudaenv
