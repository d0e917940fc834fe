#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace cudaenv {

/// What a directory that cudaenv owns should hold.
class TreePlan {
 public:
  /// Paths are relative. The first node for a path stays, and so does a link above it.
  void add_directory(const std::string& path) { add(path, {Kind::directory, {}}); }
  void add_link(const std::string& path, std::string target) {
    add(path, {Kind::link, std::move(target)});
  }
  void add_text(const std::string& path, std::string text) {
    add(path, {Kind::text, std::move(text)});
  }
  /// All of a tree's shims are hard links of one file.
  void add_shim(const std::string& path) { add(path, {Kind::shim, {}}); }
  void set_shim(std::string bytes, std::int64_t modified);

  /// Makes `directory` hold this and nothing else but `spared` and files that the user put in
  /// `include` or `lib64`. What is right is left untouched, and what is wrong is replaced by one
  /// rename from `scratch`, so every path that a running build uses stays whole. Never follows a
  /// link out of `directory`.
  void sync(const std::string& directory, const std::string& scratch,
            const std::string& spared = {}) const;

 private:
  enum class Kind : std::uint8_t { directory, link, text, shim };
  struct Node {
    Kind kind;
    std::string content;
  };

  void add(const std::string& path, Node node);
  [[nodiscard]] bool is_right(const Node& node, const std::string& path,
                              const std::string& good_shim) const;
  void create(const Node& node, const std::string& path, const std::string& good_shim) const;

  std::map<std::string, Node> nodes_{{"", {Kind::directory, {}}}};
  std::string shim_bytes_;
  std::int64_t shim_modified_ = 0;
};

}  // namespace cudaenv
