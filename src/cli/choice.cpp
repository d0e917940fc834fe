#include "cli/choice.hpp"

#include "core/log.hpp"
#include "core/pin.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/tree.hpp"

namespace cudaenv {

std::vector<Flag> choice_flags() {
  return {{.name = "unset", .help = "remove the selection"},
          {.name = "force", .help = "accept a version that is not installed", .letter = 'f'}};
}

std::optional<Choice> read_choice(App& app, const Arguments& arguments) {
  const auto typed = arguments.operand(0);
  if (!typed) return std::nullopt;
  if (arguments.has("unset")) throw Error("`--unset` takes no version");

  Choice choice{parse_request(*typed)};
  try {
    choice.entry = resolve({choice.request, Selection::Source::argument}, app.index());
  } catch (const Error& error) {
    if (!arguments.has("force") || choice.request.kind == Request::Kind::latest) throw;
    app.index();  // only a missing toolkit is forgiven, not a failed discovery
    log::warn(error);
  }
  if (choice.entry == nullptr) return choice;
  if (choice.request.kind == Request::Kind::latest) {
    choice.request = {.kind = Request::Kind::number, .number = choice.entry->version.series()};
  } else if (choice.request.kind == Request::Kind::name) {
    choice.request.name = choice.entry->name;
  }
  return choice;
}

void store_request(const std::string& path, const std::optional<Request>& request) {
  // A link in a cloned project could lead anywhere, so it is replaced and never written through.
  const std::string old = read_link(path) ? "" : read_file(path, pin_limit).value_or("");
  const std::string content = rewrite_pin(old, request);
  if (request) {
    replace_file(path, content);
    return;
  }
  if (!contains(content, "=")) {
    remove_tree(path);
    return;
  }
  // What is left would be a pin with no version, which is an error.
  throw Error(cat(path, " also holds other tools' `key=value` lines"),
              "remove the file yourself, or select `system` in it");
}

void warn_if_ineffective(App& app) {
  const Variables& variables = app.context().variables;
  if (const std::string value = variables.get(version_variable); !value.empty()) {
    log::warn(cat(version_variable, " is set to ", value, " and overrides this choice here"),
              cat("run `cudaenv shell --unset`, or unset ", version_variable));
  }
  // Scripts that only use `exec` or `env` have no need of the shims.
  const auto ours = [&](const std::string& directory) { return app.index().owns(directory); };
  if (is_terminal(Stream::err) && std::ranges::none_of(search_path(variables), ours)) {
    log::warn("cudaenv's shims are not on PATH, so `nvcc` will not follow this choice",
              "run `cudaenv init`");
  }
}

}  // namespace cudaenv
