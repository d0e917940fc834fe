#include "install/conda_client.hpp"

#include <set>

#include <nlohmann/json.hpp>

#include "core/log.hpp"
#include "core/system_tool.hpp"
#include "platform/files.hpp"
#include "platform/process.hpp"

namespace cudaenv {
namespace {

using nlohmann::json;

/// The user's own package cache if they have named one, else one that `cudaenv cache` looks after.
std::string package_cache(const Site& site) {
  const Strings chosen = words(site.context.variables.get("CONDA_PKGS_DIRS"), ",");
  return chosen.empty() ? join_path(site.context.root.cache(), "conda/pkgs") : chosen.front();
}

Invocation client_call(const Site& site, const std::string& command, const Strings& more) {
  const auto client = find_conda_client(site);
  if (!client) {
    throw Error("the source `conda-forge` needs micromamba, mamba or conda, and none is on PATH",
                "install micromamba, or use `--source nvidia`");
  }
  Strings arguments{*client, command, "--override-channels", "-c", "conda-forge"};
  if (site.offline) arguments.emplace_back("--offline");
  arguments.insert(arguments.end(), more.begin(), more.end());
  Invocation call = site.program(std::move(arguments));
  Variables& variables = call.variables;
  if (!variables.find("CONDA_PKGS_DIRS")) variables.set("CONDA_PKGS_DIRS", package_cache(site));
  if (!variables.find("MAMBA_ROOT_PREFIX")) {
    variables.set("MAMBA_ROOT_PREFIX", join_path(site.context.root.cache(), "conda"));
  }
  variables.set("CONDA_REGISTER_ENVS", "false");
  variables.set("CONDA_CREATE_DEFAULT_PACKAGES", "");
  // Without it, old releases of Python cannot read a path that is not ASCII.
  variables.set("LC_ALL", site.context.variables.find("LC_ALL"));
  log::debug("running ", join(call.arguments, " "));
  return call;
}

std::string text_of(const json& object, const char* key) {
  const auto found = object.find(key);
  return found != object.end() && found->is_string() ? found->get<std::string>() : "";
}

const json& member(const json& object, const char* key) {
  static const json nothing;
  return object.contains(key) ? object[key] : nothing;
}

json ask(const Site& site, const std::string& command, Strings more) {
  more.insert(more.begin(), "--json");
  ChildResult result = run_child(client_call(site, command, more));
  json answer = json::parse(result.out, nullptr, false);
  if (result.status == 0 && answer.is_object() && member(answer, "success") != false) return answer;

  Strings problems{text_of(answer, "message")};
  for (const auto& problem : member(answer, "solver_problems")) problems.push_back(problem.dump());
  for (const auto& line : member(answer, "log_history"))
    problems.push_back(text_of(line, "message"));
  if (answer.is_object()) result.err += "\n" + join(problems, "\n");
  const std::string message = cat("conda-forge: ", last_words(result));
  const std::string kind = text_of(answer, "exception_name");
  if (answer.contains("solver_problems") || contains(kind, "NotFound") ||
      contains(kind, "Unsatisfiable")) {
    throw NotFound(message);
  }
  throw Error(message, "check that the conda client can reach the channel");
}

std::string package_stem(const Component& package) {
  return cat(package.name, "-", package.version, "-", package.edition);
}

CondaPackage package_from(const json& record) {
  const json& size = member(record, "size");
  CondaPackage package{
      {.name = text_of(record, "name"),
       .version = text_of(record, "version"),
       .sha256 = text_of(record, "sha256"),
       .edition = text_of(record, record.contains("build") ? "build" : "build_string"),
       .size = size.is_number_unsigned() ? size.get<std::uint64_t>() : 0},
      {}};
  for (const auto& needed : member(record, "depends")) {
    const Strings parts = words(needed.is_string() ? needed.get<std::string>() : "", " [<>=!");
    if (!parts.empty()) package.depends.push_back(parts.front());
  }
  return package;
}

CondaPackage package_in(const std::string& file) {
  return package_from(json::parse(read_or_empty(file), nullptr, false));
}

}  // namespace

std::optional<std::string> find_conda_client(const Site& site) {
  for (const char* name : {"micromamba", "mamba", "conda"}) {
    if (auto path = find_trusted(name, site.context.variables)) return path;
  }
  // Often they are shell functions only.
  for (const char* variable : {"MAMBA_EXE", "CONDA_EXE"}) {
    const std::string path = site.context.variables.get(variable);
    if (is_absolute(path) && is_program(path)) return path;
  }
  return std::nullopt;
}

std::vector<Version> conda_versions(const Site& site, const std::string& package) {
  const json answer = ask(site, "search", {package});
  std::set<Version> versions;
  for (const json* records :
       {&member(member(answer, "result"), "pkgs"), &member(answer, package.c_str())}) {
    for (const auto& record : *records) {
      if (const auto version = Version::parse(text_of(record, "version")))
        versions.insert(*version);
    }
  }
  if (versions.empty()) {
    throw Error(cat("conda-forge lists no `", package, "` for this machine"),
                "check that the conda client can reach the channel");
  }
  return {versions.begin(), versions.end()};
}

std::vector<CondaPackage> conda_solve(const Site& site, const Strings& specifications) {
  Strings more{"--dry-run", "-y", "-p", join_path(site.context.root.cache(), "conda/planned")};
  more.insert(more.end(), specifications.begin(), specifications.end());
  const json answer = ask(site, "create", more);
  const json& actions = member(answer, "actions");

  std::vector<CondaPackage> packages;
  for (const auto& linked : member(actions, "LINK")) {
    // conda itself gives checksums only for what it would fetch; the rest is in its cache.
    CondaPackage package = package_from(linked);
    const std::string stem = package_stem(package.component);
    for (const auto& fetched : member(actions, "FETCH")) {
      if (package.component.sha256.empty() && text_of(fetched, "name") == package.component.name) {
        package = package_from(fetched);
      }
    }
    if (package.component.sha256.empty()) {
      package = package_in(join_path(package_cache(site), stem, "info/repodata_record.json"));
    }
    if (!is_sha256(package.component.sha256))
      throw Error(cat("conda-forge gives no SHA-256 for ", stem));
    packages.push_back(std::move(package));
  }
  std::ranges::sort(packages, {}, [](const CondaPackage& each) { return each.component.name; });
  return packages;
}

void conda_create(const Site& site, const Components& packages, const std::string& prefix) {
  // On a terminal the client shows its own progress.
  const bool visible = is_terminal(Stream::err) && is_terminal(Stream::out);
  Strings more{"-y", "-p", prefix};
  if (!visible) more.emplace_back("--quiet");
  for (const auto& package : packages) {
    more.push_back(cat(package.name, "==", package.version, "=", package.edition));
  }
  const ChildResult result =
      run_child(client_call(site, "create", more), {.share_streams = visible});
  if (result.status != 0) throw Error(cat("the conda client failed\n", last_words(result)));
  for (const auto& package : packages) {
    const std::string record = join_path(prefix, "conda-meta", package_stem(package) + ".json");
    if (!package_in(record).component.is_same(package)) {
      throw Error(cat("the package ", package_stem(package), " has the wrong SHA-256 checksum"));
    }
  }
}

std::uint64_t conda_cached_bytes(const Site& site, const Component& package) {
  return exists(join_path(package_cache(site), package_stem(package))) ? package.size : 0;
}

}  // namespace cudaenv
