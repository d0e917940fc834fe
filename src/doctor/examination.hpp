#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compat/verdict.hpp"
#include "core/selection.hpp"
#include "doctor/finding.hpp"
#include "toolkit/layout.hpp"
#include "toolkit/refresh.hpp"

namespace cudaenv {

/// What the checks look at. Making it writes nothing, so a toolkit in it may have no home yet.
struct Examination {
  Examination(const Context& started_in, RefreshOptions options, std::string rule,
              const std::optional<Selection>& chosen = {});

  const Context& context;
  std::string library_rule;
  Index index;
  Resolution resolution;
  /// The selected toolkit, or the one that `system` stands for.
  const Entry* toolkit = nullptr;
  Contents contents;
  Driver driver;

  /// Whether cudaenv, and not the machine, decides the toolkit.
  [[nodiscard]] bool is_selected() const {
    return toolkit != nullptr && resolution.entry != nullptr;
  }
  /// The real file behind a path in the toolkit's home, if there is one.
  [[nodiscard]] std::optional<std::string> file(std::string_view in_home) const;
  /// The directory of the pin, else the working directory.
  [[nodiscard]] std::string project() const;
  /// A command that selects a toolkit at the level that the selection came from.
  [[nodiscard]] std::string select_command(const std::string& what) const;
  /// The same for a version, with its installation first if it is missing.
  [[nodiscard]] std::string switch_command(const Version& version) const;
  /// A command that gives this shell the right environment.
  [[nodiscard]] std::string environment_command() const;
};

/// Runs every check.
Findings run_checks(const Examination& examination);

/// The command that an error's hint quotes.
std::string command_in(const Error& error);

/// A command that takes `entries` out of a list variable.
std::string removal_command(const std::string& name, const Strings& entries,
                            const Variables& variables);

}  // namespace cudaenv
