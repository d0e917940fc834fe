#include "shell/shell.hpp"

#include <array>

#include "platform/error.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

/// `file` in the directory that `variable` names, else in `usual` below the user's home.
std::string user_file(const Context& context, std::string_view variable, std::string_view usual,
                      std::string_view file) {
  const std::string chosen = context.variables.get(variable);
  if (is_absolute(chosen)) return join_path(chosen, file);
  if (context.user_home().empty()) throw Error("HOME is not set");
  return join_path(context.user_home(), usual, file);
}

constexpr std::string_view sh_evaluation = "eval \"$(@)\"";

constexpr std::array<Shell, 3> table{{
    {"bash", &sh_dialect, quote_sh, sh_evaluation,
     [](const Context& context) { return user_file(context, "HOME", "", ".bashrc"); }},
    {"zsh", &sh_dialect, quote_sh, sh_evaluation,
     [](const Context& context) { return user_file(context, "ZDOTDIR", "", ".zshrc"); }},
    {"sh", &sh_dialect, quote_sh, sh_evaluation,
     [](const Context& context) { return user_file(context, "HOME", "", ".profile"); }},
}};

/// `program` may be a path, and may end in a version, as in `zsh-5.9`.
const Shell* shell_of(std::string_view program) {
  std::string name = lower(base_name(program));
  name = name.substr(0, name.find_first_of("-.0123456789"));
  if (has(words("dash ash ksh mksh"), name)) name = "sh";
  if (name == "powershell") name = "pwsh";
  const auto* const found = std::ranges::find(table, name, &Shell::name);
  return found == table.end() ? nullptr : found;
}

}  // namespace

std::span<const Shell> shells() {
  return table;
}

const Shell& choose_shell(const std::optional<std::string>& name, const Context& context) {
  const Shell* shell = shell_of(name ? *name : parent_program());
  if (shell == nullptr && !name) shell = shell_of(context.variables.get("SHELL"));
  if (shell != nullptr) return *shell;
  Strings names;
  for (const auto& known : table) names.emplace_back(known.name);
  throw Error(name ? cat("there is no support for the shell `", *name, "`")
                   : "cannot tell which shell this is",
              cat("name one of ", join(names, ", ")));
}

}  // namespace cudaenv
