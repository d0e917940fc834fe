#include "doctor/examination.hpp"

#include "core/quoting.hpp"
#include "core/system_tool.hpp"
#include "doctor/checks/all.hpp"
#include "platform/files.hpp"
#include "probe/driver.hpp"
#include "toolkit/add_on_homes.hpp"
#include "toolkit/identify.hpp"

namespace cudaenv {

Examination::Examination(const Context& started_in, RefreshOptions options, std::string rule,
                         const std::optional<Selection>& chosen)
    : context(started_in),
      library_rule(std::move(rule)),
      index{started_in.root},
      driver(read_driver(started_in, Ask::everything)) {
  const Resolution selected = select(context, chosen);
  options.survey.wanted = selected.selection.request;
  try {
    index = preview(context, options);
  } catch (const Error& error) {
    index.fault = error;
  }
  resolution = resolve(selected, index);
  const Entry* entry = toolkit_behind(resolution, context, index);
  const auto found = entry != nullptr ? recognize(entry->toolkit, context) : std::nullopt;
  if (!found) return;
  contents = with_add_on_files(contents_of(*found), *entry, context.root);
  toolkit = entry;
}

std::optional<std::string> Examination::file(std::string_view in_home) const {
  for (std::string place(in_home); !place.empty(); place = parent_of(place)) {
    const auto link = contents.links.find(place);
    if (link != contents.links.end()) {
      return real_path(join_path(link->second, below(place, in_home).value_or("")));
    }
  }
  return std::nullopt;
}

std::string Examination::project() const {
  const Selection& selection = resolution.selection;
  return selection.source == Selection::Source::pin ? parent_of(selection.set_by)
                                                    : context.directory;
}

std::string Examination::select_command(const std::string& what) const {
  if (resolution.selection.source == Selection::Source::variable) {
    return cat("cudaenv shell ", what);
  }
  if (project() == context.directory) return cat("cudaenv local ", what);
  return cat("(cd ", pasteable(project()), " && cudaenv local ", what, ")");
}

std::string Examination::switch_command(const Version& version) const {
  const bool is_there = index.find(by_number(version)) != nullptr;
  return cat(is_there ? "" : cat("cudaenv install ", version.str(), " && "),
             select_command(version.str()));
}

std::string Examination::environment_command() const {
  const bool in_powershell = on_windows && !context.variables.find("MSYSTEM");
  const std::string hook = in_powershell ? "cudaenv init - pwsh | Out-String | Invoke-Expression"
                                         : "eval \"$(cudaenv init -)\"";
  return is_selected() ? hook
                       : cat(select_command(toolkit ? toolkit->name : "latest"), " && ", hook);
}

Findings run_checks(const Examination& examination) {
  Findings findings;
  const auto run = [&](void (*check)(const Examination&, Findings&)) {
    try {
      check(examination, findings);
    } catch (const FileError& error) {
      findings.push_back({"unreadable", error.is_denied() ? Severity::note : Severity::warning,
                          cat("a check was left out: ", error.what()), ""});
    }
  };
#define CUDAENV_RUN(name) run(check_##name);
  CUDAENV_MACHINE_CHECKS(CUDAENV_RUN)
  if (examination.toolkit) {
    CUDAENV_TOOLKIT_CHECKS(CUDAENV_RUN)
  }
#undef CUDAENV_RUN
  return findings;
}

std::string command_in(const Error& error) {
  return std::string(trim(line_after(error.hint(), "`").value_or(""), "`"));
}

std::string removal_command(const std::string& name, const Strings& entries,
                            const Variables& variables) {
  Strings kept = split_list(variables.get(name));
  std::erase_if(kept, [&](const std::string& entry) { return has(entries, entry); });
  return kept.empty() ? cat("unset ", name) : cat("export ", name, "=", pasteable(join_list(kept)));
}

}  // namespace cudaenv
