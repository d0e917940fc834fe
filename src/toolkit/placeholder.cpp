#include "toolkit/placeholder.hpp"

#include "config/value_file.hpp"
#include "core/format.hpp"
#include "core/log.hpp"
#include "platform/tree.hpp"
#include "toolkit/home.hpp"
#include "toolkit/refresh.hpp"
#include "toolkit/tree_sync.hpp"

namespace cudaenv {
namespace {

constexpr const char* mark_name = ".placeholder";

TreePlan plan_placeholder(const Strings& tools, const ShimProgram& shim) {
  TreePlan plan;
  plan.set_shim(shim.bytes() + "placeholder", 0);
  plan.add_shim(join_path("bin", program_file("ptxas")));  // clang looks for this one
  for (const auto& tool : tools) plan.add_shim(join_path("bin", program_file(tool)));
  for (const char* header : {"cuda.h", "cuda_runtime.h", "cuda_runtime_api.h"}) {
    plan.add_text(join_path("include", header),
                  "#error \"cudaenv: the selected CUDA cannot be used; run `cudaenv version`\"\n");
  }
  plan.add_text(join_path("nvvm", "libdevice/libdevice.10.bc"), "");
  // A linker script that fails, so that the linker does not go on to the system's runtime.
  for (const char* library : {"libcudart.so", "libcudart_static.a"}) {
    plan.add_text(join_path("lib64", library), "INPUT(cudaenv-the-selected-CUDA-cannot-be-used)\n");
  }
  if (!on_windows) plan.add_link("lib", "lib64");
  plan.add_text("version.txt", "CUDA Version 0.0.0\n");
  return plan;
}

}  // namespace

bool write_placeholder(const Index& index) {
  const Root& root = index.root;
  const std::string home = root.home(placeholder_name);
  const std::string mark = join_path(home, mark_name);
  try {
    const ShimProgram shim = shim_program();
    const Strings tools = all_tools(index);
    const std::string made_from = digest(cat(shim.stamp, join(tools, " ")));
    if (read_value_file("placeholder", mark) == made_from) return true;
    const auto lock = lock_root(root, Wait::no);
    if (!lock) return false;
    create_directories(root.homes());
    plan_placeholder(tools, shim).sync(home, root.scratch(), mark_name);
    write_value_file("placeholder", mark, made_from);
  } catch (const Error& error) {
    // Variables that lead to a missing directory stop most builds as well.
    log::debug(error.what());
  }
  return true;
}

}  // namespace cudaenv
