#include "cli/commands/all.hpp"
#include "config/json_writer.hpp"
#include "core/log.hpp"
#include "core/quoting.hpp"
#include "core/tools.hpp"
#include "doctor/host_compiler.hpp"
#include "doctor/trial.hpp"

namespace cudaenv {
namespace {

std::string severity_name(Severity severity) {
  return severity == Severity::error ? "error" : severity == Severity::warning ? "warning" : "note";
}

Strings picture(const Examination& seen) {
  const Driver& driver = seen.driver;
  const Version reach = newest_cuda_for(driver);
  std::vector<Strings> rows{{"selection", !seen.resolution.is_unreadable()
                                              ? seen.resolution.selection.request.str() +
                                                    seen.resolution.selection.origin_note()
                                              : "cannot be read"}};
  rows.push_back({"toolkit", seen.toolkit
                                 ? cat(seen.toolkit->version.str(), " in ", seen.toolkit->toolkit,
                                       " (", seen.toolkit->origin, ")")
                                 : "none"});
  if (seen.toolkit) {
    rows.push_back({"host compiler", examine_host_compiler(seen.context, seen.index, *seen.toolkit,
                                                           seen.is_selected())
                                         .description});
  }
  rows.push_back(
      {"driver",
       driver.spelled.empty()
           ? "none"
           : cat(driver.spelled, reach.empty() ? "" : ", which runs CUDA up to ", reach.str())});
  for (const auto& gpu : driver.gpus) {
    rows.push_back({"GPU", cat(gpu.name, gpu.capability.empty() ? "" : ", compute capability ",
                               gpu.capability.str())});
  }
  if (driver.gpus.empty()) rows.push_back({"GPU", driver.spelled.empty() ? "none" : "not known"});
  return align(rows);
}

void print_text(const Examination& seen, const Findings& findings) {
  Strings rows = picture(seen);
  for (const auto& finding : findings) {
    rows.push_back(cat("\n", severity_name(finding.severity), "[", finding.code,
                       "]: ", replace_all(finding.message, "\n", "\n    ")));
    if (!finding.fix.empty()) rows.push_back(cat("  fix: ", finding.fix));
  }
  if (findings.empty()) rows.emplace_back("\nNothing is wrong.");
  print(log::printable(join(rows, "\n")) + "\n");
}

void print_json(const Findings& findings) {
  std::vector<Json> objects;
  for (const auto& [code, severity, message, fix] : findings) {
    objects.push_back(Json::object({{"code", code},
                                    {"severity", severity_name(severity)},
                                    {"message", message},
                                    {"fix", fix}}));
  }
  print(Json::object({{"findings", Json::array(objects)}}).dump());
}

/// As `cudaenv exec nvcc` would.
void compile(App& app, const Examination& seen, Findings& findings) {
  try {
    const Resolution resolution = resolve({seen.resolution.selection}, app.index());
    Variables variables = app.context().variables;
    if (resolution.require() != nullptr) apply_changes(app.activate(resolution), variables);
    variables.set(version_variable, app.index().selector(resolution.entry));
    compile_trial(nvcc_in(app.root().shims()), variables, seen, findings);
  } catch (const Error& error) {
    findings.push_back({"compile", Severity::error, error.what(), "cudaenv rehash"});
  }
}

int run(App& app, const Arguments& arguments) {
  const auto broken = app.tolerate_broken_settings();
  const Examination seen(app.context(), app.refresh_options(), app.settings().library_rule());
  Findings findings = run_checks(seen);
  if (broken) {
    findings.push_back({"bad-settings", Severity::error, broken->what(),
                        cat("$EDITOR ", pasteable(app.root().config_file()))});
  }
  if (seen.index.fault) {
    findings.push_back(
        {"damaged-home", Severity::error, seen.index.fault->what(), "cudaenv rehash"});
  }
  if (arguments.has("compile") && !seen.resolution.error) compile(app, seen, findings);
  std::ranges::stable_sort(findings, std::greater(), &Finding::severity);

  if (arguments.has("json")) {
    print_json(findings);
  } else {
    print_text(seen, findings);
  }
  return !findings.empty() && findings.front().severity == Severity::error ? 1 : 0;
}

}  // namespace

Command doctor_command() {
  return {
      .name = "doctor",
      .summary = "Explain what is wrong with this machine's CUDA",
      .details =
          "It judges the environment that it is started in, and changes nothing. The exit status "
          "is 1 only if it finds an error.",
      .examples = {"cudaenv doctor", "cudaenv doctor --compile", "cudaenv doctor --json"},
      .flags = {{"compile", "also build a small kernel, and run it if there is a GPU"},
                {"json", "print the findings as JSON"}},
      .run = run,
  };
}

}  // namespace cudaenv
