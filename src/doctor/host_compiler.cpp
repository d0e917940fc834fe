#include "doctor/host_compiler.hpp"

#include "compat/host_config.hpp"
#include "core/msvc_capture.hpp"
#include "core/nvcc_arguments.hpp"
#include "core/system_tool.hpp"
#include "install/gcc.hpp"
#include "platform/files.hpp"
#include "probe/host_compiler.hpp"
#include "probe/packages.hpp"
#include "probe/targets.hpp"
#include "probe/visual_studio.hpp"
#include "toolkit/identify.hpp"

namespace cudaenv {
namespace {

/// What gives every call of nvcc its compiler, ahead of cudaenv's choice.
std::optional<NamedCompiler> named_for_all(const Entry& entry, const Variables& variables) {
  for (const char* name : {"NVCC_APPEND_FLAGS", "NVCC_PREPEND_FLAGS"}) {
    if (auto named = compiler_in_flags(name, variables)) return named;
  }
  const std::string named = variables.get("NVCC_CCBIN");
  if (named.empty() || !reads_ccbin_variable(entry)) return std::nullopt;
  return NamedCompiler{named, "set by NVCC_CCBIN", to_set("NVCC_CCBIN", std::nullopt)};
}

NamedCompiler own_choice(const Context& context, const Index& index, const Entry& entry,
                         bool through_shim) {
  const HostGcc host = through_shim ? host_gcc_for(entry, index, context.variables) : HostGcc{};
  const Fix undo = entry.host_choice.empty() || !through_shim
                       ? Fix{}
                       : to_run_cudaenv("host-compiler", {"+" + index.selector(&entry), "--unset"});
  if (host.compiler.empty()) {
    return {default_gcc(context.variables).value_or("gcc"), "the default", undo};
  }
  return {host.compiler,
          undo.empty() ? "chosen by cudaenv, because the default gcc is too new"
                       : "set by `cudaenv host-compiler`",
          undo};
}

/// Makes cudaenv's own choice a gcc that works.
Fix to_get_gcc(const Context& context, const Index& index, const Entry& toolkit,
               const Version& older) {
  Entry entry = toolkit;
  entry.host_choice.clear();
  entry.host_compilers = {};
  const Version limit = older.empty() ? missing_gcc(entry, context, index) : older;
  if (entry.gcc_limit.empty() && !default_gcc(context.variables)) {
    const Fix package = to_install(Package::compiler, context);
    return package.empty() ? to_say("Have g++ installed.") : package;
  }
  if (limit.empty()) return {};
  const Fix package = older.empty() ? to_install_gcc(limit, context) : Fix{};
  if (const auto lack = lack_of_gcc(entry.version, limit)) {
    return package.empty() ? lack->fix() : package;
  }
  Fix fix = to_run_cudaenv("host-compiler", {"+" + index.selector(&toolkit), "--install"});
  fix.with_root = package.steps;
  return fix;
}

/// A g++ that works, as it will be once `to_get_gcc` has run.
std::string working_gcc(const Context& context, const Index& index, const Entry& entry) {
  const HostGcc host = host_gcc_for(entry, index, context.variables);
  if (host.compiler.empty() && missing_gcc(entry, context, index).empty()) return "g++";
  if (!host.compiler.empty() && !is_conda_compiler(host.compiler)) return host.compiler;
  return join_path(
      index.home(entry.name),
      host.compiler.empty() ? host_directory(entry.host_compilers.items().size()) : host.directory,
      "g++");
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
    return {
        "none",
        Finding{
            Code::host_compiler, Severity::error, cat(error.what(), "\n", error.hint()),
            to_run(words("winget install Microsoft.VisualStudio.2022.BuildTools --interactive"))}};
  }
  HostCompilerReport report{cat("MSVC ", toolset.version.str(), " in ", toolset.studio,
                                is_prompt                    ? " (this Developer Prompt's)"
                                : !entry.host_choice.empty() ? " (set by `cudaenv host-compiler`)"
                                                             : " (the newest that fits)")};
  const std::string fault = is_prompt && variables.get("VSCMD_ARG_TGT_ARCH") == "x86"
                                ? "its cl.exe is for 32 bits"
                                : misfit(toolset, entry);
  if (!fault.empty()) {
    report.finding = {
        Code::host_compiler, Severity::error,
        cat("nvcc gets ", report.description, ", but ", fault),
        is_prompt ? to_set("VCINSTALLDIR", std::nullopt) : to_run_cudaenv("host-compiler --unset")};
  }
  return report;
}

}  // namespace

std::optional<NamedCompiler> compiler_in_flags(const std::string& name,
                                               const Variables& variables) {
  Strings flags = words(variables.get(name));
  const std::string compiler(
      trim(scan_nvcc_arguments(words("nvcc " + variables.get(name))).host_compiler, "\"'"));
  if (compiler.empty()) return std::nullopt;
  for (auto flag = flags.begin(); flag != flags.end();) {
    const bool is_it = flag->starts_with("-ccbin") || flag->starts_with("--compiler-bindir");
    flag = is_it
               ? flags.erase(flag, flag + (contains(*flag, '=') || flag + 1 == flags.end() ? 1 : 2))
               : flag + 1;
  }
  return NamedCompiler{
      compiler, cat("set by -ccbin in ", name),
      to_set(name, flags.empty() ? std::nullopt : std::optional(join(flags, " ")))};
}

HostCompilerReport examine_host_compiler(const Context& context, const Index& index,
                                         const Entry& entry, bool through_shim,
                                         const std::optional<NamedCompiler>& named) {
  if (on_windows) return examine_msvc(context, entry);
  const Variables& variables = context.variables;
  const auto given = named ? named : named_for_all(entry, variables);
  const std::string own_gcc = join_path(parent_of(entry.tool_path("nvcc").value_or("")), "gcc");
  // Debian's is a wrapper that looks for a gcc that fits, and fails if there is none.
  const bool is_wrapper = contains(own_gcc, "/nvidia-cuda-toolkit/");
  const bool has_own = !given && (!through_shim || is_wrapper || entry.gcc_limit.empty()) &&
                       can_run(own_gcc) &&
                       (!through_shim || host_gcc_for(entry, index, variables).compiler.empty()) &&
                       (!is_wrapper || missing_gcc(entry, context, index).empty());
  const NamedCompiler chosen = given     ? *given
                               : has_own ? NamedCompiler{own_gcc, "the toolkit's own"}
                                         : own_choice(context, index, entry, through_shim);
  const auto path = is_directory(chosen.name) && has_directory(chosen.name)
                        ? join_path(chosen.name, "gcc")
                        : find_on_path(chosen.name, variables);
  HostCompilerReport report{"none"};
  const auto fail = [&](Severity severity, const std::string& message) {
    const Fix getting = to_get_gcc(context, index, entry,
                                   chosen.undo.empty() ? report.older_than_clash : Version{});
    // A build directory is configured again at once, so the compiler has to be there first.
    const bool configures = !chosen.undo.empty() && has(chosen.undo.steps.back().words, "cmake");
    Fix fix = configures ? getting + chosen.undo : chosen.undo + getting;
    if (!chosen.variable.empty()) {
      const std::string value = variables.get(chosen.variable);
      const std::string working = working_gcc(context, index, entry);
      fix = fix + to_set(chosen.variable,
                         value.empty() ? working : replace_all(value, chosen.name, working));
    }
    if (!through_shim && (chosen.undo.empty() || !entry.host_compilers.empty())) {
      fix = fix + to_run_cudaenv("local", {index.selector(&entry)});
    }
    report.finding = {Code::host_compiler, severity, message,
                      fix.empty() ? to_run_cudaenv("rehash") : fix};
    return report;
  };
  if (!path || !can_run(*path)) {
    return fail(Severity::error, cat("nvcc has no host compiler: ", chosen.name, " (",
                                     chosen.reason, ") is not there"));
  }

  const Version version = CompilerFinder(context, index.compilers).version_of(*path);
  report.description =
      cat(*path, version.empty() ? "" : " ", version.str(), " (", chosen.reason, ")");
  const std::string host_config = host_config_of(entry, context);
  const CompilerLimits limits = compiler_limits(host_config, entry.version);
  const bool is_clang = contains(base_name(resolved(*path)), "clang");
  const Version& limit = is_clang ? limits.clang : limits.gcc;
  const bool is_allowed =
      contains(variables.get("NVCC_APPEND_FLAGS") + variables.get("NVCC_PREPEND_FLAGS"),
               "-allow-unsupported-compiler");
  if (is_too_new(version, limit)) {
    const SeriesFacts* known = facts().of(entry.version);
    const bool is_sure = !is_clang || !parse_host_config(host_config).clang.empty() ||
                         known == nullptr || !has(known->unverified, "clang");
    return fail(is_allowed ? Severity::note
                : is_sure  ? Severity::error
                           : Severity::warning,
                cat("CUDA ", entry.name, " takes ", is_clang ? "clang" : "gcc", " up to ",
                    limit.str(), ", but nvcc gets ", report.description,
                    is_allowed ? ", with its check turned off"
                               : cat(" and will say `unsupported ", is_clang ? "clang" : "GNU",
                                     " version`")));
  }
  const GccClash* clash =
      is_clang || version.empty() ? nullptr : facts().clash(release_of(entry), version);
  if (clash == nullptr) return report;
  report.older_than_clash = {version[0] - 1};
  return fail(Severity::warning, cat("CUDA ", entry.name, " allows ", report.description,
                                     ", but the two fail with ", clash->symptom));
}

}  // namespace cudaenv
