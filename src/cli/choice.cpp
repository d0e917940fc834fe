#include "cli/choice.hpp"

#include "cli/for_flag.hpp"
#include "compat/host_config.hpp"
#include "core/launch.hpp"
#include "core/log.hpp"
#include "core/pin.hpp"
#include "doctor/host_compiler.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"
#include "platform/tree.hpp"
#include "probe/driver.hpp"
#include "probe/targets.hpp"

namespace cudaenv {
namespace {

/// X.Y, unless on this machine that would select a toolkit that does not fit.
Request request_for_targets(App& app, const Arguments& arguments, const Request& request) {
  const Index& index = app.index();
  const std::vector<Target> targets = targets_of(app, arguments);
  if (arguments.has("force") && newest_installed_fit(targets, request, index) == nullptr) {
    return by_number(choose_known_for(targets, request));
  }
  const Entry& entry = choose_for(targets, request, index);
  Request series = by_number(entry.version.series());
  return index.find(series) == &entry ? series : index.request_for(entry);
}

}  // namespace

void warn_if_unfit(App& app, const Choice& choice) {
  if (choice.entry == nullptr) return;
  const Entry& entry = *choice.entry;
  if (const auto error = with_shims_checked({.entry = &entry}, app.index()).error) {
    log::warn(*error);
  }
  const Verdict verdict = fit_driver(release_of(entry), read_driver(app.context(), Ask::files));
  if (verdict.cannot_run) {
    log::warn(verdict.reason,
              "that is fine on a build machine; `--for driver` chooses one that runs here");
  }

  // The table alone is not reason enough to disturb the user.
  if (on_windows || parse_host_config(host_config_of(entry, app.context())).gcc.empty()) return;
  if (const auto finding = examine_host_compiler(app.context(), app.index(), entry, true).finding) {
    log::warn(finding->message, cat("run `", finding->fix, "`"));
  }
}

std::vector<Flag> choice_flags() {
  return {for_flag(),
          {.name = "unset", .help = "remove the selection"},
          {.name = "force", .help = "accept a version that is not installed", .letter = 'f'}};
}

std::optional<Choice> read_choice(App& app, const Arguments& arguments) {
  const auto typed = arguments.operand(0);
  if (!typed && !arguments.has("for")) return std::nullopt;
  if (arguments.has("unset")) throw Error("`--unset` takes no version");

  Choice choice{parse_request(typed.value_or("latest"))};
  if (arguments.has("for")) choice.request = request_for_targets(app, arguments, choice.request);
  const Resolution resolution = app.resolve(choice.request);
  if (!arguments.has("force") || choice.request.kind == Request::Kind::latest) resolution.require();
  if (resolution.error) log::warn(*resolution.error);
  choice.entry = resolution.entry;
  if (choice.entry == nullptr) return choice;
  if (choice.request.kind == Request::Kind::latest) {
    choice.request = by_number(choice.entry->version.series());
  } else if (choice.request.kind == Request::Kind::name) {
    choice.request.name = choice.entry->name;
  }
  return choice;
}

std::optional<Selection> nearest_pin(App& app) {
  Warnings warnings;
  const auto path = find_pin(app.context(), warnings);
  log::warn(warnings);
  const auto request = path ? read_pin(*path) : std::nullopt;
  if (!request) return std::nullopt;
  return Selection{*request, Selection::Source::pin, *path};
}

void store_request(const std::string& path, const std::optional<Request>& request) {
  // A link in a cloned project could lead anywhere, so it is replaced and never written through.
  const std::string old = read_link(path) ? "" : read_file(path, pin_limit).value_or("");
  const std::string content = rewrite_pin(old, request);
  if (request) {
    replace_file(path, content);
    return;
  }
  if (!has_settings(content)) {
    remove_entry(path);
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
  if (is_terminal(Stream::err) && !app.index().is_on_path(variables)) {
    log::warn("cudaenv's shims are not on PATH, so `nvcc` will not follow this choice",
              "run `cudaenv init`");
  }
}

}  // namespace cudaenv
