#include "shell/startup_files.hpp"

#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

/// For a file that other shells read too.
constexpr std::string_view if_bash = "if [ -n \"${BASH_VERSION-}\" ]; then @; fi";

bool is_code(const std::string& row) {
  return !trim(row).empty() && !trim(row).starts_with('#');
}

class StartupFile {
 public:
  /// People keep these files with their other settings and link to them.
  StartupFile(std::string path, const std::string& line) : path_(std::move(path)), line_(line) {
    std::string text = read_file(path_, 16U << 20U).value_or("");
    if (contains(text, '\0')) {
      throw Error(cat(path_, " is not UTF-8 text"), cat("add this line to it yourself: ", line));
    }
    if (text.ends_with('\n')) text.pop_back();
    rows_ = split(text, '\n');
  }

  [[nodiscard]] size_t size() const { return rows_.size(); }

  /// The last row of code before `end` that `test` holds for.
  template <typename Test>
  [[nodiscard]] std::optional<size_t> last(const Test& test, size_t end = SIZE_MAX) const {
    for (size_t at = std::min(end, size()); at-- > 0;) {
      if (is_code(rows_[at]) && test(rows_[at])) return at;
    }
    return std::nullopt;
  }

  /// Whether a row before `end` sets cudaenv up, apart from one that starts with `guard`.
  [[nodiscard]] bool sets_up(size_t end = SIZE_MAX, std::string_view guard = "\n") const {
    return last(
               [&](const std::string& row) {
                 std::string plain = replace_all(row, ".exe", "");
                 std::erase_if(plain, [](char c) { return c == '"' || c == '\''; });
                 // A line that gives only the shims does not do the hook's work.
                 return contains(plain, "cudaenv init ") &&
                        (!contains(row, "--path") || contains(line_, "--path")) &&
                        !row.starts_with(guard);
               },
               end)
        .has_value();
  }

  /// Where a shell that is not interactive leaves the file, with the comment that says so.
  [[nodiscard]] std::optional<size_t> early_return() const {
    constexpr size_t longest_test = 6;
    for (size_t at = 0; at < size(); ++at) {
      const std::string& row = rows_[at];
      if (!is_code(row) || row.starts_with(' ') || row.starts_with('\t') ||
          contains(row, "cudaenv") ||
          !matches_any(words("*$-* *${-* *$PS1* *${PS1* *is-interactive*"), row)) {
        continue;
      }
      const bool is_block = row.starts_with("case ") || row.starts_with("if ");
      for (size_t end = at; end < std::min(size(), at + (is_block ? longest_test : 1)); ++end) {
        const Strings said = words(rows_[end].substr(0, rows_[end].find('#')), " \t\r;&|(){}");
        if (has(said, "return") || has(said, "exit")) {
          return at > 0 && rows_[at - 1].starts_with("# ") ? at - 1 : at;
        }
        if (has(said, "esac") || has(said, "fi") || has(said, "end")) break;
      }
    }
    return std::nullopt;
  }

  /// `form` has `@` for the line.
  void insert(size_t at, std::string_view form) {
    rows_.insert(rows_.begin() + static_cast<std::ptrdiff_t>(at), replace_all(form, "@", line_));
    is_changed_ = true;
  }

  void save(Strings& changed) const {
    if (!is_changed_) return;
    create_directories(parent_of(resolved(path_)));
    replace_file(resolved(path_), join(rows_, "\n") + "\n");
    changed.push_back(path_);
  }

 private:
  std::string path_;
  std::string line_;
  Strings rows_;
  bool is_changed_ = false;
};

/// bash reads the first of these at a login, and `.bashrc` only if that one says so.
StartupFile bash_login_file(const std::string& line, const Context& context) {
  Strings paths;
  for (const char* name : {".bash_profile", ".bash_login", ".profile"}) {
    paths.push_back(join_path(context.user_home(), name));
  }
  StartupFile file(*std::find_if(paths.begin(), paths.end() - 1, exists), line);
  const auto handover = file.last([](const std::string& row) { return contains(row, ".bashrc"); });
  const auto rival = file.last([](const std::string& row) {
    return contains(row, "PATH=") && contains(lower(row), "cuda");
  });
  if (!file.sets_up() && (!handover || rival > handover)) file.insert(file.size(), if_bash);
  return file;
}

/// The one file that every zsh reads. If there is one in the home directory, it sets ZDOTDIR.
StartupFile zsh_environment_file(const Shell& shell, const std::string& line,
                                 const Context& context) {
  const std::string usual = join_path(context.user_home(), ".zshenv");
  StartupFile file(
      exists(usual) ? usual : join_path(parent_of(shell.startup_file(context)), ".zshenv"), line);
  if (!file.sets_up()) file.insert(file.size(), shell.if_unattended);
  return file;
}

}  // namespace

Strings add_startup_lines(const Shell& shell, const std::string& line, const Context& context) {
  std::vector<StartupFile> files{{shell.startup_file(context), line}};
  StartupFile& main = files.front();
  const std::string_view guard = shell.if_unattended.substr(0, shell.if_unattended.find('@'));
  // Last, so that the global selection beats a line that puts a toolkit on PATH.
  if (!main.sets_up(SIZE_MAX, guard.empty() ? "\n" : guard)) main.insert(main.size(), "@");
  if (shell.name == "zsh") {
    files.push_back(zsh_environment_file(shell, line, context));
  } else if (const auto exit = main.early_return();
             exit && !guard.empty() && !main.sets_up(*exit + 1)) {
    main.insert(*exit, shell.if_unattended);
  }
  if (shell.name == "bash") files.push_back(bash_login_file(line, context));
  Strings changed;
  for (const auto& file : files) file.save(changed);
  return changed;
}

}  // namespace cudaenv
