#include "cli/takeover.hpp"

#include "cli/app.hpp"
#include "core/launch.hpp"
#include "core/log.hpp"
#include "core/tools.hpp"
#include "platform/child.hpp"
#include "toolkit/python.hpp"

namespace cudaenv {

int take_over(Context context, const Strings& words) {
  if (words.size() < 4) throw Error(cat("`", takeover_flag, "` is for cudaenv's own shims"));
  const ShimPlace shim{{words[0]}, words[1], words[2]};
  context.root = shim.root;
  App app(std::move(context));
  if (const auto broken = app.tolerate_broken_settings()) log::warn(*broken);

  const Libraries libraries =
      is_build_tool(shim.tool) ? Libraries::set : libraries_for(app.settings(), app.context());
  const Launch launch =
      plan_launch(shim, {words.begin() + 3, words.end()}, app.context(), app.index(), libraries);
  log::debug("running ", launch.invocation.program);
  const int status =
      launch.warn_afterwards ? run_child(launch.invocation, {.share_streams = true}).status : 0;
  for (const auto& warning : launch.warnings) log::warn(warning);
  if (!launch.warn_afterwards) replace_process(launch.invocation);
  return status;
}

}  // namespace cudaenv
