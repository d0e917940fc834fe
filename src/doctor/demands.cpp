#include "doctor/demands.hpp"

#include "core/probing.hpp"
#include "install/gcc.hpp"
#include "platform/files.hpp"
#include "probe/headers.hpp"
#include "probe/installed_frameworks.hpp"
#include "probe/python.hpp"

namespace cudaenv {
namespace {

void add_hardware(const Examination& seen, std::vector<Demand>& demands) {
  if (!seen.driver.version.empty()) {
    demands.push_back(
        {Code::driver, driver_target(effective_driver(seen.driver, seen.driver_library))});
  }
  std::vector<Version> done;
  for (const auto& gpu : seen.driver.gpus) {
    if (gpu.capability.empty() || has(done, gpu.capability)) continue;
    done.push_back(gpu.capability);
    demands.push_back({Code::gpu, gpu_target(gpu.capability)});
  }
}

/// The clashes that no home cures.
void add_glibc(const Examination& seen, std::vector<Demand>& demands) {
  const Version glibc = glibc_version(seen.context);
  for (const auto& clash : facts().glibc) {
    if (glibc.empty() || !clash.functions.empty() || !clash.glibc.holds(glibc)) continue;
    const std::string label = cat("glibc ", glibc.str());
    demands.push_back({Code::glibc, {label, [&clash, label](const Version& toolkit) {
                                       if (!clash.cuda.holds(toolkit)) return Verdict{};
                                       return Verdict{
                                           clash.unverified ? Severity::warning : Severity::error,
                                           cat("CUDA ", toolkit.series().str(), " and ", label,
                                               " do not go together: ", clash.symptom)};
                                     }}});
  }
}

void add_frameworks(const Examination& seen, std::vector<Demand>& demands) {
  const Variables& variables = seen.context.variables;
  const bool is_base =
      variables.get("CONDA_DEFAULT_ENV") == "base" && !variables.find("VIRTUAL_ENV");
  const bool has_environment = python_environments(seen.context).size() > (is_base ? 1U : 0U);
  for (const auto& [name, code] : {std::pair("torch", Code::pytorch),
                                   {"tensorflow", Code::tensorflow},
                                   {"jax", Code::jax},
                                   {"cupy", Code::cupy}}) {
    const auto found = find_framework(name, seen.context);
    if (!found || !found->framework.has_cuda || !found->framework.is_known()) continue;
    // PyTorch minds the toolkit when it builds an extension. The others mind it when they load it.
    const bool has_own =
        code != Code::pytorch &&
        (!glob(found->packages, "nvidia/*/lib/libcublas.so.*", pass_over).empty() ||
         !glob(found->packages, "../../../conda-meta/cuda*.json", pass_over).empty());
    demands.push_back({code, framework_target(found->framework),
                       has_own ? "unless it uses the CUDA that was installed with it"
                       : has_environment || seen.traits().has_python
                           ? ""
                           : cat("if you use ", found->framework.label(), " here")});
  }
}

bool can_be_compiled_for(const Version& gcc) {
  return !lack_of_gcc({}, gcc);
}

}  // namespace

std::vector<Demand> demands_of(const Examination& seen) {
  std::vector<Demand> demands;
  add_hardware(seen, demands);
  add_glibc(seen, demands);
  add_frameworks(seen, demands);
  if (const auto matlab = find_matlab(seen.context); matlab && !matlab->cuda.empty()) {
    demands.push_back({Code::matlab, matlab_target(*matlab),
                       seen.traits().has_matlab ? "" : "if you use mexcuda here"});
  } else if (matlab) {
    demands.push_back({Code::matlab,
                       {"MATLAB",
                        [release = matlab->release](const Version&) {
                          return Verdict{Severity::note,
                                         cat("it is not known which CUDA MATLAB ", release,
                                             " needs; `gpuDevice` shows it as ToolkitVersion")};
                        }},
                       "if you use mexcuda here"});
  }
  if (const auto clang = clang_of(seen)) {
    demands.push_back({Code::clang, clang_target(clang->version),
                       clang->is_used ? "" : "if you compile CUDA with clang"});
  }
  return demands;
}

std::optional<Clang> clang_of(const Examination& seen) {
  Strings named = words(seen.context.variables.get("CUDACXX"));
  for (const auto& cache : seen.traits().caches) named.push_back(cache["CMAKE_CUDA_COMPILER"]);
  std::erase_if(named,
                [](const std::string& each) { return !base_name(each).starts_with("clang"); });
  const auto version =
      find_clang(seen.context, named.empty() ? "" : std::string(base_name(named.front())));
  return version
             ? std::optional(Clang{*version, !named.empty() || seen.traits().compiles_with_clang})
             : std::nullopt;
}

std::vector<Target> binding_targets(const std::vector<Demand>& demands) {
  std::vector<Target> targets;
  for (const auto& demand : demands) {
    if (demand.unless.empty()) targets.push_back(demand.target);
  }
  return targets;
}

std::optional<Request> solve(const std::vector<Target>& targets, Severity tolerated,
                             const Examination& seen) {
  const auto fits = [&](const Version& release) {
    return std::ranges::all_of(targets, [&](const Target& each) {
      const Verdict verdict = each.fit(release);
      return verdict.severity <= tolerated && !verdict.cannot_run;
    });
  };
  const Index& index = seen.index;
  const Entry* best = nullptr;
  for (const Entry* entry : index.usable()) {
    if (!entry->base.empty() || !fits(release_of(*entry))) continue;
    const Version gcc = missing_gcc(*entry, seen.context, index);
    if (can_be_compiled_for(gcc) &&
        (best == nullptr || gcc.empty() || !missing_gcc(*best, seen.context, index).empty())) {
      best = entry;
    }
  }
  if (best != nullptr) {
    const Request series = by_number(best->version.series());
    return index.find(series) == best ? series : index.request_for(*best);
  }
  const std::vector<Version> sure = known_fits(targets);
  std::vector<Version> known =
      sure.empty() ? known_toolkits() : std::vector{newest_known_fit(targets, {})};
  std::erase_if(known, [&](const Version& each) {
    return !fits(each) || !can_be_compiled_for(missing_gcc(each, seen.context, index));
  });
  // Under a warning, the release that a framework was built for is the likeliest to work.
  const auto wanted =
      std::ranges::find_if(targets, [&](const Target& each) { return has(known, each.exact); });
  if (wanted != targets.end()) return by_number(wanted->exact);
  return known.empty() ? std::nullopt : std::optional(by_number(known.back()));
}

}  // namespace cudaenv
