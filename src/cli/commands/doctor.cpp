#include "cli/commands/all.hpp"
#include "cli/findings.hpp"
#include "cli/trial.hpp"
#include "core/log.hpp"
#include "core/quoting.hpp"
#include "core/tools.hpp"
#include "doctor/host_compiler.hpp"

namespace cudaenv {
namespace {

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
  append(rows, rows_of(findings));
  if (findings.empty()) rows.emplace_back("\nNothing is wrong.");
  print(log::printable(join(rows, "\n")) + "\n");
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
  if (arguments.has("compile") && !seen.resolution.error) add_trial(app, seen, findings);
  const int status = settle(app, findings);

  if (arguments.has("json")) {
    print(Json::object({{"findings", json_of(findings)}}).dump());
  } else {
    print_text(seen, findings);
  }
  return status;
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
