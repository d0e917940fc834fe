#include "cli/takeover.hpp"

#include "cli/app.hpp"
#include "compat/python.hpp"
#include "compat/vcvars.hpp"
#include "core/launch.hpp"
#include "core/log.hpp"
#include "core/system_tool.hpp"
#include "core/tools.hpp"
#include "platform/child.hpp"

namespace cudaenv {

int take_over(Context context, const Strings& words) {
  if (words.size() < 4) throw Error(cat("`", takeover_flag, "` is for cudaenv's own shims"));
  const ShimPlace shim{{words[0]}, words[1], words[2]};
  context.root = shim.root;
  App app(std::move(context));
  if (const auto broken = app.tolerate_broken_settings()) log::warn(*broken);

  const Libraries libraries =
      is_build_tool(shim.tool) ? Libraries::set : libraries_for(app.settings(), app.context());
  const auto plan = [&](const Context& from) {
    return plan_launch(shim, {words.begin() + 3, words.end()}, from, app.index(), libraries);
  };
  Launch launch = plan(app.context());
  if (launch.lacks_msvc) {
    Context with_msvc = app.context();
    try {
      if (read_compiler_choice(shim.root, launch.entry->name) != default_compiler) {
        add_msvc(app.context(), launch.entry, with_msvc.variables);
      }
    } catch (const Error& error) {
      // A cl.exe that the user put on PATH worked before cudaenv was there.
      if (!find_on_path("cl", with_msvc.variables)) throw;
      log::debug(error.what());
    }
    launch = plan(with_msvc);
  }
  log::debug("running ", launch.invocation.program);
  const int status =
      launch.warn_afterwards ? run_child(launch.invocation, {.share_streams = true}).status : 0;
  log::warn(launch.warnings);
  if (!launch.warn_afterwards) replace_process(launch.invocation);
  return status;
}

}  // namespace cudaenv
