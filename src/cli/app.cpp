#include "cli/app.hpp"

#include "compat/python.hpp"
#include "compat/vcvars.hpp"
#include "core/log.hpp"
#include "core/system_tool.hpp"
#include "install/lock_file.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

Root choose_root(const Context& context) {
  std::string path = expand_tilde(context.variables.get("CUDAENV_ROOT"), context);
  if (path.empty() && !context.user_home().empty()) {
    path = join_path(context.user_home(), ".cudaenv");
  }
  constexpr const char* hint = "set CUDAENV_ROOT to a plain absolute path, such as /opt/cudaenv";
  if (path.empty()) throw Error("neither CUDAENV_ROOT nor HOME is set", hint);
  if (!is_absolute(path)) throw Error(cat("the root `", path, "` is not an absolute path"), hint);
  // nvcc pastes its own directory into shell commands, between double quotes, and into PATH.
  if (const size_t at = path.find_first_of(on_windows ? "\";\t\r\n" : "$\":`\\\t\r\n");
      at != std::string::npos) {
    throw Error(cat("nvcc cannot run under the root ", path, ", because its path holds ",
                    path[at] < ' ' ? "a control character" : cat("`", path.substr(at, 1), "`")),
                hint);
  }
  return {normalize(path)};
}

}  // namespace

const Context& App::context() {
  if (context_.root.path.empty()) context_.root = choose_root(context_);
  return context_;
}

const Settings& App::settings() {
  if (!settings_) settings_ = Settings::load(context());
  return *settings_;
}

std::optional<Error> App::tolerate_broken_settings() {
  const Context& context = this->context();
  try {
    settings();
    return std::nullopt;
  } catch (const Error& error) {
    settings_ = Settings::salvage(context);
    settings_broken_ = true;
    return error;
  }
}

const Index& App::index() {
  return index_ ? *index_ : refresh();
}

const Index& App::refresh(Depth depth, Wait wait) {
  std::optional<Strings> search_path = settings().search_path(context());
  // A broken file may hold a search path, and guessing the usual places would add unwanted homes.
  if (settings_broken_ && search_path->empty()) search_path.reset();
  return index_.emplace(cudaenv::refresh(context(), {search_path, depth, wait}));
}

Selection App::selection(const std::optional<Selection>& chosen) {
  if (chosen) return *chosen;
  Warnings warnings;
  Selection selection = select(context(), warnings);
  const Entry* entry =
      selection.source == Selection::Source::pin ? index().find(selection.request) : nullptr;
  if (auto off =
          entry != nullptr ? off_the_lock(selection.set_by, *entry, index()) : std::nullopt) {
    warnings.push_back(*off);
  }
  log::warn(warnings);
  return selection;
}

Changes App::environment(const Entry* entry, bool with_msvc) {
  Context next = context();
  Changes changes = with_msvc ? add_msvc(context(), entry, next.variables) : Changes{};
  for (auto& change : entry != nullptr
                          ? environment_for(entry->name, index(), next.variables,
                                            libraries_for(settings(), next), Look::everywhere)
                          : environment_for_system(next, index())) {
    std::erase_if(changes, [&](const Change& earlier) { return earlier.name == change.name; });
    changes.push_back(std::move(change));
  }
  for (auto& change : changes) {
    if (change.name != "PATH") change.name = context().variables.spelling(change.name);
  }
  return changes;
}

}  // namespace cudaenv
