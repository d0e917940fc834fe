#include "probe/project_version.hpp"

#include "compat/frameworks.hpp"
#include "core/probing.hpp"
#include "platform/files.hpp"
#include "platform/path.hpp"

namespace cudaenv {
namespace {

constexpr size_t most_entries = 2000;

/// What matters in these files is ASCII, whatever editor saved them.
std::string ascii_text(const std::string& path) {
  std::string text = replace_all(read_file(path, 1U << 20U).value_or(""), "\xc2\xa0", " ");
  std::erase_if(text, [](char c) {
    return c == '\0' || c == '\x1a' || static_cast<unsigned char>(c) >= 0x80;
  });
  return text;
}

bool is_dockerfile(std::string_view name) {
  return matches_any(words("dockerfile* *.dockerfile containerfile*"), lower(name)) &&
         !name.ends_with("ignore");
}

Claims claims_in(const std::string& path) {
  const std::string_view name = base_name(path);
  if (is_dockerfile(name)) return dockerfile_claims(ascii_text(path));
  if (matches("environment.y*ml", name)) return environment_claims(ascii_text(path));
  if (matches("requirements*.txt", name)) return requirements_claims(ascii_text(path));
  if (name == ".tool-versions") return tool_versions_claims(ascii_text(path));
  if (!has(words("pixi.toml pyproject.toml uv.lock mise.toml .mise.toml"), name)) return {};
  return toml_claims(read_file(path, name == "uv.lock" ? 32U << 20U : 1U << 20U).value_or(""),
                     path);
}

Claims all_claims(const std::string& directory) {
  Strings files;
  for (const auto& name : list_directory(directory)) {
    if (!is_directory(join_path(directory, name))) {
      files.push_back(name);
      continue;
    }
    for (const auto& inner :
         if_readable([&] { return list_entries(join_path(directory, name), most_entries); })) {
      if (is_dockerfile(inner.name) && inner.type != FileType::directory) {
        files.push_back(join_path(name, inner.name));
      }
    }
  }
  std::ranges::sort(files);
  Claims all;
  for (const auto& file : files) {
    for (auto& claim : claims_in(join_path(directory, file))) {
      claim.path = file;
      all.push_back(std::move(claim));
    }
  }
  return all;
}

}  // namespace

std::string place_of(const Claim& claim) {
  return cat(claim.path, ", line ", std::to_string(claim.line));
}

Claim project_claim(const std::string& directory) {
  Claims claims = all_claims(directory);
  if (claims.empty()) {
    throw Error(cat("no file in ", directory, " says which CUDA the project is for\n",
                    "read: Dockerfile*, environment.yml, pixi.toml, pyproject.toml, uv.lock, "
                    "requirements*.txt, .tool-versions, mise.toml"),
                "name a version, or use another target of `--for`");
  }
  // A series that is named comes first, then one that a framework implies, then a whole major.
  const auto vagueness = [](const Claim& claim) {
    return claim.cuda.to.size() < 2 ? 2 : claim.is_implied ? 1 : 0;
  };
  std::ranges::stable_sort(claims, {}, vagueness);
  const Claim& first = claims.front();
  for (const auto& other : claims) {
    const bool agrees =
        first.cuda.to.size() < 2 ? first.cuda.to == other.cuda.to : other.cuda.holds(first.cuda.to);
    if (agrees || (other.is_implied && !first.is_implied)) continue;
    throw Error(
        cat("the project's files disagree\n", place_of(first), " says CUDA ",
            describe_range(first.cuda), "\n", place_of(other), " says CUDA ",
            describe_range(other.cuda)),
        "name the version that you mean, as in `cudaenv local " + first.cuda.to.str() + "`");
  }
  return first;
}

}  // namespace cudaenv
