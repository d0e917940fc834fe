#include "cli/commands/all.hpp"
#include "cli/description.hpp"
#include "config/json_text.hpp"
#include "core/log.hpp"
#include "core/system_tool.hpp"

namespace cudaenv {
namespace {

struct Current {
  std::optional<Selection> selection;  ///< nothing if it cannot be used
  const Entry* entry = nullptr;
};

/// The list is most wanted when the selection is wrong, so that is only a warning.
Current current(App& app) {
  try {
    const Selection selection = app.selection();
    return {selection, resolve(selection, app.index())};
  } catch (const Error& error) {
    log::warn(error);
    return {};
  }
}

Strings table(App& app, const Current& now) {
  const Index& index = app.index();
  const auto row = [&](const Entry* entry, const std::string& name, const std::string& version,
                       const std::string& origin) {
    const bool selected = now.selection && entry == now.entry;
    return Strings{cat(selected ? "* " : "  ", name), version, origin,
                   std::string(selected ? trim(now.selection->origin_note()) : "")};
  };
  std::vector<Strings> rows;
  if (const auto nvcc = find_system_tool("nvcc", app.context(), index)) {
    const Entry* owner = owner_of(*nvcc, index);
    rows.push_back(row(nullptr, "system", owner != nullptr ? owner->version.str() : "", *nvcc));
  }
  for (const auto& entry : index.entries) {
    const bool is_ours = entry.standing == Standing::installed;
    rows.push_back(row(&entry, entry.name, entry.version.str(),
                       is_ours ? entry.origin : cat(entry.origin, " ", entry.toolkit)));
  }
  if (rows.empty()) {
    log::info("no CUDA toolkit was found",
              "run `cudaenv install latest`, or `cudaenv link DIR` for one in an unusual place");
  }
  return align(rows);
}

int run(App& app, const Arguments& arguments) {
  const Index& index = app.index();
  Strings rows;
  if (arguments.has("json")) {
    const Current now = current(app);
    for (const auto& entry : index.entries) {
      const bool selected = now.selection && &entry == now.entry;
      rows.push_back(
          describe_as_json(entry.name, &entry, index, selected ? now.selection->set_by : ""));
    }
    rows = {json_array(rows)};
  } else if (arguments.has("bare")) {
    for (const auto& entry : index.entries) rows.push_back(entry.name);
  } else {
    rows = table(app, current(app));
  }
  print_lines(rows);
  return 0;
}

}  // namespace

Command versions_command() {
  return {
      .name = "versions",
      .summary = "List the toolkits on this machine",
      .details =
          "Each line has the name, nvcc's exact version and the origin; `*` marks the selected "
          "one.",
      .examples = {"cudaenv versions", "cudaenv versions --bare"},
      .flags = {{"bare", "print the names only"}, {"json", "print a JSON array"}},
      .run = run,
  };
}

}  // namespace cudaenv
