#include "toolkit/home.hpp"

#include <set>

#include "compat/host_compiler.hpp"
#include "core/installation.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"
#include "toolkit/cuda_files.hpp"
#include "toolkit/tree_sync.hpp"

namespace cudaenv {
namespace {

/// ccache knows a compiler by its size and time, or by its content. Bytes after the end of a
/// program do not change what it does, so each home's copy gets its own.
std::string bound_bytes(const ShimProgram& shim, const Entry& entry) {
  constexpr size_t label_size = 32;
  std::string label = digest(cat(entry.toolkit, " ", entry.version.str(), " ", entry.host_compiler,
                                 " ", std::to_string(entry.serial)));
  label.resize(label_size + static_cast<size_t>(entry.serial % shim_size_spread), ' ');
  return shim.bytes() + label;
}

/// Everything is relative to the profile's own place, so nvcc sees the home and nothing behind it.
std::string nvcc_profile(const Entry& entry) {
  std::string profile =
      "TOP = $(_HERE_)/..\n"
      "CICC_PATH = $(TOP)/nvvm/bin\n"
      "NVVMIR_LIBRARY_DIR = $(TOP)/nvvm/libdevice\n"
      "LD_LIBRARY_PATH += $(TOP)/lib:\n"
      "PATH += $(CICC_PATH):$(_HERE_):\n"
      "INCLUDES += \"-I$(TOP)/include\" $(_SPACE_)\n"
      "LIBRARIES =+ $(_SPACE_) \"-L$(TOP)/lib64/stubs\" \"-L$(TOP)/lib64\"\n";
  if (entry.version[0] >= 13) {
    profile += "SYSTEM_INCLUDES += \"-isystem\" \"$(TOP)/include/cccl\" $(_SPACE_)\n";
  }
  return profile;
}

std::string version_json(const Entry& entry) {
  const Strings releases = split_list(entry.releases);
  const auto component = [](std::string_view key, std::string_view name,
                            const std::string& version) {
    return cat("   \"", key, "\" : {\n      \"name\" : \"", name, "\",\n      \"version\" : \"",
               version, "\"\n   }");
  };
  const std::string exact = entry.version.str();
  return cat("{\n", component("cuda", "CUDA SDK", releases.size() == 1 ? releases.front() : exact),
             ",\n", component("cuda_nvcc", "CUDA NVCC", exact), "\n}\n");
}

TreePlan plan_home(const Entry& entry, const Contents& contents, const ShimProgram& shim) {
  TreePlan plan;
  if (on_windows) return plan;  // only the record, which keeps the name
  if (!entry.host_compiler.empty()) {
    // nvcc's profile puts `libexec` first on PATH, so a gcc that is there must give way too.
    for (const auto& directory :
         words(contents.links.contains("libexec/gcc") ? "host libexec" : "host")) {
      plan.add_link(join_path(directory, "gcc"), c_compiler_for(entry.host_compiler));
      plan.add_link(join_path(directory, "g++"), entry.host_compiler);
    }
  }
  for (const auto& [path, target] : contents.links) plan.add_link(path, target);
  plan.set_shim(bound_bytes(shim, entry), entry.serial);
  for (const auto& [name, path] : contents.tools) {
    plan.add_shim(join_path("bin", name));
    plan.add_link(join_path("libexec", name), path);
  }
  plan.add_text("libexec/nvcc.profile", nvcc_profile(entry));
  plan.add_link("bin/crt", "../libexec/crt");  // CMake reads link.stub there to link with clang
  plan.add_directory("include");
  plan.add_directory("lib64");
  plan.add_link("lib", "lib64");
  for (const auto& target : target_names()) {
    plan.add_link(join_path("targets", target, "include"), "../../include");
    plan.add_link(join_path("targets", target, "lib"), "../../lib64");
  }
  // Meson passes over a toolkit that has no version.txt.
  plan.add_text("version.txt", cat("CUDA Version ", entry.version.str(), "\n"));
  plan.add_text("version.json", version_json(entry));
  return plan;
}

}  // namespace

std::string ShimProgram::bytes() const {
  return read_file(path, 256U << 20U).value_or("");
}

ShimProgram shim_program() {
  const std::string path = companion_program("shim");
  if (!is_program(path)) throw Error(cat(path, " is missing"), "install cudaenv again");
  return {path, stamp_of({path})};
}

std::optional<HomeRecord> read_home_record(const std::string& directory) {
  const std::string path = join_path(directory, home_record_name);
  auto index = parse_index({}, read_or_empty(path), path);
  if (!index || index->entries.size() != 1) return std::nullopt;
  return HomeRecord{std::move(index->entries.front()), std::move(index->shim_stamp)};
}

void write_home(const Root& root, const Entry& entry, const Contents& contents,
                const ShimProgram& shim) {
  const std::string home = root.home(entry.name);
  const std::string place = is_directory(home) ? home : join_path(root.scratch(), "home");
  plan_home(entry, contents, shim).sync(place, root.scratch(), home_record_name);
  if (read_home_record(place) != HomeRecord{entry, shim.stamp}) {
    replace_file(join_path(place, home_record_name),
                 serialize({.root = root, .shim_stamp = shim.stamp, .entries = {entry}}));
  }
  if (place != home) rename_path(place, home);
}

void remove_home(const Root& root, const std::string& name) {
  if (!file_status(root.home(name), Links::keep)) return;
  const std::string aside = join_path(root.scratch(), "removed");
  rename_path(root.home(name), aside);
  remove_tree(aside);
}

Strings all_tools(const Index& index) {
  std::set<std::string> tools{"nvcc"};
  for (const auto& entry : index.entries) {
    for (auto& tool : entry.tool_names()) tools.insert(std::move(tool));
  }
  return {tools.begin(), tools.end()};
}

void write_shims(const Index& index, const ShimProgram& shim) {
  TreePlan plan;
  plan.set_shim(shim.bytes(),
                file_status(shim.path).value_or(FileStatus{}).modified_ns / 1'000'000'000);
  for (const auto& tool : all_tools(index)) plan.add_shim(program_file(tool));
  plan.sync(index.root.shims(), index.root.scratch());
}

}  // namespace cudaenv
