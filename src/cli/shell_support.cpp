#include "cli/shell_support.hpp"

#include "core/log.hpp"
#include "install/lock_file.hpp"

namespace cudaenv {

Index index_for_shell(App& app, Warnings& warnings) {
  if (auto broken = app.tolerate_broken_settings()) warnings.push_back(std::move(*broken));
  try {
    return app.refresh(Depth::changes, Wait::no);
  } catch (const Error& error) {
    warnings.push_back(error);
  }
  try {
    return known_homes(app.root());
  } catch (const Error&) {
    return {app.root()};  // the same cause as above
  }
}

std::string hook_code(App& app, const Shell& shell, Occasion occasion, Voice voice) {
  Warnings warnings;
  const Index index = index_for_shell(app, warnings);
  const HookResult result =
      run_hook(app.context(), index, app.settings(), occasion, std::move(warnings));
  if (voice == Voice::reporting) {
    log::warn(result.warnings);
    if (const auto off = result.entry != nullptr ? off_the_lock(result.pin, *result.entry, index)
                                                 : std::nullopt) {
      log::warn(*off);
    }
    if (result.error) log::report(*result.error);
  }
  return shell.dialect->render(result.changes);
}

Strings shell_choices(App& /*app*/) {
  Strings names;
  for (const auto& shell : shells()) names.emplace_back(shell.name);
  return names;
}

}  // namespace cudaenv
