#pragma once

#include <string>

#include "platform/files.hpp"
#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv::test {

/// A directory of files for one test.
class Scratch {
 public:
  [[nodiscard]] std::string path(std::string_view relative = {}) const {
    return join_path(directory_.path(), relative);
  }

  /// Returns the file's path.
  std::string write(std::string_view relative, std::string_view content) const {
    create_directories(parent_of(path(relative)));
    replace_file(path(relative), content);
    return path(relative);
  }

 private:
  ScratchDirectory directory_;
};

}  // namespace cudaenv::test
