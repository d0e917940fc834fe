#include "install/merge.hpp"

#include <functional>

#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

using Visitor = std::function<void(const std::string& relative, FileType type)>;

/// Visits a directory before what it holds, and follows no link.
void walk(const std::string& top, const std::string& relative, const Visitor& visit) {
  const FileType type =
      file_status(join_path(top, relative), Links::keep).value_or(FileStatus{}).type;
  visit(relative, type);
  if (type != FileType::directory) return;
  for (const auto& name : list_directory(join_path(top, relative))) {
    walk(top, join_path(relative, name), visit);
  }
}

bool really_lies_in(const std::string& path, const std::string& top) {
  return below(resolved(top), real_path(path).value_or("")).has_value();
}

}  // namespace

void merge_tree(const std::string& from, const std::string& to, const std::string& top) {
  if (!exists(to)) create_directories(to);
  if (!really_lies_in(to, top)) {
    throw Error(cat("refusing to write outside the toolkit, through ", to));
  }
  for (const auto& name : list_directory(from)) {
    const std::string source = join_path(from, name);
    const std::string target = join_path(to, name);
    if (!is_directory(target)) {
      remove_tree(target);
      rename_path(source, target);
    } else if (!read_link(source) && is_directory(source)) {
      merge_tree(source, target, top);
    }
  }
}

void clone_tree(const std::string& from, const std::string& to) {
  walk(from, "", [&](const std::string& relative, FileType type) {
    const std::string source = join_path(from, relative);
    const std::string target = join_path(to, relative);
    if (type == FileType::directory) create_directories(target);
    if (type == FileType::link) create_link(target, read_link(source).value_or(""));
    if (type == FileType::regular) create_twin(target, source);
  });
}

void open_up_tree(const std::string& top, const std::string& what) {
  walk(top, "", [&](const std::string& relative, FileType type) {
    if (type == FileType::other) throw Error(cat(what, " holds the special file ", relative));
    if (type != FileType::link) make_writable(join_path(top, relative));
  });
}

void check_links(const std::string& top, const std::string& what) {
  walk(top, "", [&](const std::string& relative, FileType type) {
    if (type != FileType::link) return;
    const std::string path = join_path(top, relative);
    const std::string target = read_link(path).value_or("");
    // The spelling is not enough, since one link can lead through another.
    if (is_absolute(target) || below("..", normalize(join_path(parent_of(relative), target))) ||
        (exists(path) && !really_lies_in(path, top))) {
      throw Error(cat(what, " names a path outside its target: ", relative, " -> ", target));
    }
  });
}

}  // namespace cudaenv
