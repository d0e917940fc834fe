#include "shell/startup.hpp"

#include "core/installation.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// bash takes a name without a slash for a command to look up. Windows reads either kind.
std::string for_any_shell(const std::string& path) {
  return on_windows ? replace_all(path, "\\", "/") : path;
}

}  // namespace

std::string startup_line(const Shell& shell, Integration integration, const Context& context) {
  Changes root;
  if (context.root.path != join_path(context.user_home(), ".cudaenv") ||
      context.root.path != default_root(context)) {
    root.push_back({"CUDAENV_ROOT", context.root.path});
  }
  const std::string command =
      cat(shell.quote(for_any_shell(spelled_manager(context))), " init ",
          integration != Integration::shims_only ? "- " : "--path ", shell.name,
          integration == Integration::hook_with_msvc ? " --msvc" : "");
  return cat(replace_all(shell.dialect->render(root), "\n", " "),
             replace_all(shell.evaluation, "@", command));
}

std::string hook_script(const Shell& shell, const Context& context) {
  const auto assign = [&](std::string_view name, const std::string& value) {
    return replace_all(replace_all(shell.assignment, "%", name), "@",
                       shell.quote(for_any_shell(value))) +
           "\n";
  };
  std::string script = assign("_cudaenv_program", spelled_manager(context)) +
                       assign("_cudaenv_root", context.root.path) +
                       assign("_cudaenv_check", companion_program("unchanged"));
  // An interactive zsh would take comments for commands.
  for (const auto& line : lines(shell.script())) {
    if (!trim(line).starts_with('#')) script += line + "\n";
  }
  return script;
}

bool add_startup_line(const std::string& file, const std::string& line) {
  // People keep these files with their other settings and link to them.
  const std::string path = resolved(file);
  std::string text = read_file(path, 16U << 20U).value_or("");
  if (text.find('\0') != std::string::npos) {
    throw Error(cat(path, " is not UTF-8 text"), cat("add this line to it yourself: ", line));
  }
  for (const auto& old : lines(text)) {
    const std::string plain = replace_all(replace_all(old, "'", ""), "\"", "");
    // A line that gives only the shims does not do the hook's work.
    if (contains(old, "--path") && !contains(line, "--path")) continue;
    if (!trim(old).starts_with('#') && contains(replace_all(plain, ".exe", ""), "cudaenv init ")) {
      return false;
    }
  }
  if (!text.empty() && !text.ends_with('\n')) text += '\n';
  create_directories(parent_of(path));
  replace_file(path, cat(text, line, "\n"));
  return true;
}

}  // namespace cudaenv
