#pragma once

#include <optional>
#include <string>
#include <vector>

#include "cli/command.hpp"

// What `local`, `global` and `shell` have in common.
namespace cudaenv {

std::vector<Flag> choice_flags();

struct Choice {
  Request request;               ///< as it is to be written
  const Entry* entry = nullptr;  ///< null for `system`, and for what `--force` let through
};

/// Nothing if the command line chooses no version. Throws if it chooses one that is not installed.
std::optional<Choice> read_choice(App& app, const Arguments& arguments);

/// The nearest pin, whatever overrides it. Prints the warnings.
std::optional<Selection> nearest_pin(App& app);

/// Writes the version into a pin or the global file, or takes it out. Other tools' lines stay.
void store_request(const std::string& path, const std::optional<Request>& request);

/// Warns if the toolkit cannot run on this machine's driver, or has no host compiler.
void warn_if_unfit(App& app, const Choice& choice);

/// Warns of whatever will keep a stored choice from taking effect in this shell.
void warn_if_ineffective(App& app);

}  // namespace cudaenv
