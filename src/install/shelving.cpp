#include "install/shelving.hpp"

#include "config/value_file.hpp"
#include "core/log.hpp"
#include "core/shelf.hpp"
#include "install/lock_file.hpp"
#include "install/user_files.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

void mark(const std::string& directory) {
  write_value_file(formats::registration, unfinished_mark(directory), base_name(directory));
}

void remove_marked(const std::string& directory) {
  if (read_value_file(formats::registration, unfinished_mark(directory)) != base_name(directory)) {
    return;
  }
  remove_tree(directory);
  remove_entry(unfinished_mark(directory));
}

}  // namespace

Unfinished::Unfinished(std::string directory) : directory_(std::move(directory)) {
  if (file_status(directory_, Links::keep)) {
    throw Error(cat(directory_, " exists, and cudaenv cannot use it"), "move it away");
  }
  mark(directory_);
}

Unfinished::~Unfinished() {
  try {
    remove_marked(directory_);
    if (!read_link(parent_of(directory_))) remove_entry(parent_of(directory_));
  } catch (const std::exception& error) {
    log::debug(error.what());  // the next sweep tries again
  }
}

void Unfinished::finish() {
  remove_entry(unfinished_mark(directory_));
}

void seal(const std::string& tree, const Recipe& recipe) {
  record_toolkit_files(tree, "");
  write_lock(join_path(tree, toolkit_record_name), lock_of(recipe));
  flush_file_system(tree);
}

void unshelve(const std::string& directory) {
  rescue_user_files(directory, directory + ".kept");
  mark(directory);
  remove_marked(directory);
}

Strings unused_on_shelves(const Index& index) {
  Strings unused = shelved(index.root.add_ons());
  append(unused, shelved(index.root.compilers()));
  // By their names, since each machine may reach the root by another path.
  std::erase_if(unused, [&](const std::string& directory) {
    return std::ranges::any_of(index.entries, [&](const Entry& entry) {
      return contains(entry.host_compilers.text(), cat("/compilers/", base_name(directory), "/")) ||
             std::ranges::count(entry.add_ons, base_name(directory), &AddOn::directory) > 0;
    });
  });
  return unused;
}

void sweep_shelves(const Root& root) {
  const std::string ending = unfinished_mark("");
  for (const auto& shelf : {root.add_ons(), root.compilers()}) {
    for (const auto& file : glob(shelf, "*" + ending)) {
      remove_marked(file.substr(0, file.size() - ending.size()));
    }
  }
}

}  // namespace cudaenv
