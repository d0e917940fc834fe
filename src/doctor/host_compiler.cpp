#include "doctor/host_compiler.hpp"

#include "compat/host_config.hpp"
#include "core/msvc_capture.hpp"
#include "core/system_tool.hpp"
#include "install/gcc.hpp"
#include "platform/files.hpp"
#include "probe/host_compiler.hpp"
#include "probe/visual_studio.hpp"
#include "toolkit/identify.hpp"

namespace cudaenv {
namespace {

constexpr const char* code = "host-compiler";

struct Chosen {
  std::optional<std::string> path;
  std::string reason;
  std::string undo{};  ///< the command that takes the reason away
};

Chosen chosen_compiler(const Context& context, const Index& index, const Entry& entry,
                       bool through_shim) {
  const Variables& variables = context.variables;
  if (const std::string named = variables.get("NVCC_CCBIN");
      !named.empty() && reads_ccbin_variable(entry)) {
    return {is_directory(named) ? join_path(named, "g++") : find_on_path(named, variables),
            "set by NVCC_CCBIN", "unset NVCC_CCBIN"};
  }
  const HostGcc host = through_shim ? host_gcc_for(entry, index, variables) : HostGcc{};
  const std::string undo = entry.host_choice.empty() ? "" : "cudaenv host-compiler --unset";
  if (host.compiler.empty()) return {default_gcc(variables), "the default", undo};
  return {host.compiler,
          undo.empty() ? "chosen by cudaenv, because the default gcc is too new"
                       : "set by `cudaenv host-compiler`",
          undo};
}

HostCompilerReport examine_msvc(const Context& context, const Entry& entry) {
  const Variables& variables = context.variables;
  Toolset toolset;
  const bool is_prompt = is_developer_prompt(variables);
  try {
    if (is_prompt) {
      const std::string version = variables.get(
          variables.find("VCToolsVersion") ? "VCToolsVersion" : "VisualStudioVersion");
      toolset = {Version::or_empty(version), variables.get("VSINSTALLDIR"), "",
                 variables.get("VCToolsInstallDir")};
    } else {
      toolset = choose_toolset(find_toolsets(context), &entry, context.root);
    }
  } catch (const Error& error) {
    return {"none", Finding{code, Severity::error, cat(error.what(), "\n", error.hint()),
                            "winget install Microsoft.VisualStudio.2022.BuildTools --interactive"}};
  }
  HostCompilerReport report{cat("MSVC ", toolset.version.str(), " in ", toolset.studio,
                                is_prompt                    ? " (this Developer Prompt's)"
                                : !entry.host_choice.empty() ? " (set by `cudaenv host-compiler`)"
                                                             : " (the newest that fits)")};
  const std::string fault = is_prompt && variables.get("VSCMD_ARG_TGT_ARCH") == "x86"
                                ? "its cl.exe is for 32 bits"
                                : misfit(toolset, entry);
  if (!fault.empty()) {
    report.finding = {code, Severity::error, cat("nvcc gets ", report.description, ", but ", fault),
                      is_prompt ? "set VCINSTALLDIR=" : "cudaenv host-compiler --unset"};
  }
  return report;
}

}  // namespace

HostCompilerReport examine_host_compiler(const Context& context, const Index& index,
                                         const Entry& entry, bool through_shim) {
  if (on_windows) return examine_msvc(context, entry);
  const std::string own_gcc = join_path(parent_of(entry.tool_path("nvcc").value_or("")), "gcc");
  // Debian's is a wrapper that looks for a gcc that fits, and fails if there is none.
  const bool is_wrapper = contains(own_gcc, "/nvidia-cuda-toolkit/");
  const bool has_own =
      (!through_shim || is_wrapper || entry.gcc_limit.empty()) && can_run(own_gcc) &&
      (!through_shim || host_gcc_for(entry, index, context.variables).compiler.empty());
  if (has_own && (!is_wrapper || missing_gcc(entry, context, index).empty())) {
    return {cat(own_gcc, " (the toolkit's own)")};
  }
  const std::string host_config = host_config_of(entry, context);
  const CompilerLimits limits = compiler_limits(host_config, entry.version);
  const Chosen chosen = chosen_compiler(context, index, entry, through_shim);
  const std::string install =
      limits.gcc.empty() ? "sudo apt install g++"
      : lack_of_gcc(entry.version, limits.gcc)
          ? compiler_install_command(limits.gcc, context)
          : cat("cudaenv host-compiler +", index.selector(&entry), " --install");
  if (!chosen.path || !can_run(*chosen.path)) {
    return {"none", Finding{code, Severity::error,
                            cat("nvcc has no host compiler: ", chosen.path.value_or("gcc"), " (",
                                chosen.reason, ") is not there"),
                            chosen.undo.empty() ? install : chosen.undo}};
  }
  CompilerFinder finder(context, index.compilers);
  const Version version = finder.version_of(*chosen.path);
  HostCompilerReport report{cat(*chosen.path, " ", version.str(), " (", chosen.reason, ")")};
  const bool is_clang = contains(base_name(real_path(*chosen.path).value_or("")), "clang");
  const Version& limit = is_clang ? limits.clang : limits.gcc;
  if (!is_too_new(version, limit)) return report;

  std::string fix = chosen.undo.empty() ? install : chosen.undo;
  if (!through_shim && !entry.host_compilers.empty()) {
    fix = cat("cudaenv local ", index.selector(&entry));
  }
  const SeriesFacts* known = facts().of(entry.version);
  const bool is_sure = !is_clang || !parse_host_config(host_config).clang.empty() ||
                       known == nullptr || !has(known->unverified, "clang");
  report.finding = {code, is_sure ? Severity::error : Severity::warning,
                    cat("CUDA ", entry.name, " takes ", is_clang ? "clang" : "gcc", " up to ",
                        limit.str(), ", but nvcc gets ", report.description,
                        " and will say `unsupported ", is_clang ? "clang" : "GNU", " version`"),
                    fix};
  return report;
}

}  // namespace cudaenv
