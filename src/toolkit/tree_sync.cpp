#include "toolkit/tree_sync.hpp"

#include "platform/files.hpp"
#include "platform/path.hpp"
#include "platform/tree.hpp"

namespace cudaenv {

void TreePlan::add(const std::string& path, Node node) {
  if (nodes_.contains(path)) return;
  const std::string parent = parent_of(path);
  add_directory(parent);
  const auto above = nodes_.find(parent);
  if (above != nodes_.end() && above->second.kind == Kind::directory) {
    nodes_.emplace(path, std::move(node));
  }
}

void TreePlan::set_shim(std::string bytes, std::int64_t modified) {
  shim_bytes_ = std::move(bytes);
  shim_modified_ = modified;
}

bool TreePlan::is_right(const Node& node, const std::string& path,
                        const std::string& good_shim) const {
  const auto status = file_status(path, Links::keep);
  if (!status) return false;
  switch (node.kind) {
    case Kind::directory:
      return status->type == FileType::directory;
    case Kind::link:
      return read_link(path) == node.content;
    case Kind::text:
      return status->type == FileType::regular && read_or_empty(path) == node.content;
    case Kind::shim:
      break;
  }
  return status->type == FileType::regular && status->executable &&
         status->modified_ns / 1'000'000'000 == shim_modified_ &&
         (same_file(path, good_shim) || read_start(path, shim_bytes_.size() + 1) == shim_bytes_);
}

void TreePlan::create(const Node& node, const std::string& path,
                      const std::string& good_shim) const {
  if (node.kind == Kind::directory) {
    create_directories(path);
  } else if (node.kind == Kind::link) {
    create_link(path, node.content);
  } else if (node.kind == Kind::text) {
    create_file(path, node.content);
  } else if (!good_shim.empty()) {
    create_twin(path, good_shim);
  } else {
    create_file(path, shim_bytes_, FileMode::program);
    set_modified(path, shim_modified_);
  }
}

void TreePlan::sync(const std::string& directory, const std::string& scratch,
                    const std::string& spared) const {
  const std::string draft = join_path(scratch, "draft");
  std::string good_shim;
  for (const auto& [relative, node] : nodes_) {  // a directory sorts before what it holds
    const std::string path = join_path(directory, relative);
    if (!is_right(node, path, good_shim)) {
      const auto old = file_status(path, Links::keep);
      if (old && (old->type == FileType::directory || node.kind == Kind::directory)) {
        remove_tree(path);
      }
      create(node, draft, good_shim);
      rename_path(draft, path);
    }
    if (node.kind == Kind::shim) good_shim = path;
  }
  for (const auto& [relative, node] : nodes_) {
    if (node.kind != Kind::directory) continue;
    for (const auto& name : list_directory(join_path(directory, relative))) {
      const std::string child = join_path(relative, name);
      if (nodes_.contains(child) || child == spared) continue;
      // People copy cuDNN and NCCL into $CUDA_HOME. There cudaenv makes nothing but links.
      const bool may_be_users = below("include", relative) || below("lib64", relative);
      if (!may_be_users || read_link(join_path(directory, child))) {
        remove_tree(join_path(directory, child));
      }
    }
  }
}

}  // namespace cudaenv
