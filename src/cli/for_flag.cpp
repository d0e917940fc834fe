#include "cli/for_flag.hpp"

#include "core/log.hpp"

namespace cudaenv {

Flag for_flag() {
  return {"for", "choose for matlab[=R2019a], torch, clang[=19], driver[=470.57] or gpu[=sm_70]",
          "TARGET", [](App&) { return words("clang driver gpu matlab torch"); }};
}

std::vector<Target> targets_of(App& app, const Arguments& arguments) {
  return read_targets(arguments.values("for"), app.context());
}

const Entry& choose_for(const std::vector<Target>& targets, const Request& request,
                        const Index& index) {
  const Entry* entry = newest_installed_fit(targets, request, index);
  if (entry == nullptr) {
    const std::string known = newest_known_fit(targets, request.number).str();
    const bool needs_headers =
        std::ranges::any_of(targets, [](auto& each) { return !each.header.empty(); });
    // One that only draws a warning may be good enough, and that is the user's to decide.
    Strings rows{cat("no installed toolkit fits ", describe_targets(targets))};
    for (const auto& other : index.entries) {
      if (!other.matches(request) || !index.is_usable(other)) continue;
      rows.push_back(cat(other.name, ": ", objection_to(other, targets, index, Severity::note)));
    }
    throw Error(join(rows, "\n"),
                cat("run `cudaenv install ", known, needs_headers ? " --with curand`" : "`"));
  }
  log::info(
      cat(entry->name, " is the newest installed toolkit that fits ", describe_targets(targets)));
  return *entry;
}

Version choose_known_for(const std::vector<Target>& targets, const Request& request) {
  const Version known = newest_known_fit(targets, request.number);
  if (!targets.empty()) {
    log::info(cat(known.str(), " is the newest toolkit that fits ", describe_targets(targets)));
  }
  return known;
}

}  // namespace cudaenv
