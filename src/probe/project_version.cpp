#include "probe/project_version.hpp"

#include "compat/frameworks.hpp"
#include "core/probing.hpp"
#include "platform/files.hpp"
#include "platform/path.hpp"

namespace cudaenv {
namespace {

using Weight = Claim::Weight;

constexpr size_t most_listed = 2000;
constexpr size_t most_includes = 32;

bool is_exact(const Claim& claim) {
  return claim.cuda.from == claim.cuda.to && claim.cuda.to.size() == 2;
}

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

Claims claims_in(const std::string& path, bool is_included, Strings& includes) {
  const std::string_view name = base_name(path);
  if (is_included || matches("requirements*.txt", name)) {
    return requirements_claims(ascii_text(path), includes);
  }
  if (is_dockerfile(name)) return dockerfile_claims(ascii_text(path));
  if (matches("environment.y*ml", name)) return environment_claims(ascii_text(path));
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
         if_readable([&] { return list_entries(join_path(directory, name), most_listed); })) {
      if (is_dockerfile(inner.name) && inner.type != FileType::directory) {
        files.push_back(join_path(name, inner.name));
      }
    }
  }
  std::ranges::sort(files);
  Claims all;
  for (size_t at = 0, listed = files.size(); at < files.size(); ++at) {
    Strings includes;
    Claims claims = claims_in(join_path(directory, files[at]), at >= listed, includes);
    if (std::ranges::any_of(claims, [](const Claim& each) {
          return each.weight == Weight::firm && is_exact(each);
        })) {
      std::erase_if(claims, [](const Claim& each) { return each.weight == Weight::secondary; });
    }
    for (auto& claim : claims) claim.path = files[at];
    append(all, claims);
    for (const auto& include : includes) {
      const std::string file = normalize(join_path(parent_of(files[at]), include));
      if (!is_absolute(include) && !has(files, file) && files.size() < listed + most_includes) {
        files.push_back(file);
      }
    }
  }
  return all;
}

/// The versions that both let through. It holds not even its own start if there are none.
Range overlap(const Range& a, const Range& b) {
  const bool takes_a =
      b.to.empty() || (!a.to.empty() && (a.to.starts_with(b.to) ||
                                         a.to.first(b.to.size()) < b.to.first(a.to.size())));
  return {std::max(a.from, b.from), takes_a ? a.to : b.to};
}

}  // namespace

std::string place_of(const Claim& claim) {
  return cat(claim.path, ", line ", std::to_string(claim.line));
}

Claim project_claim(const std::string& directory) {
  Claims claims = all_claims(directory);
  const bool lacks_cuda =
      std::erase_if(claims, [](const Claim& each) { return each.weight == Weight::none; }) > 0;
  const bool is_named = std::ranges::any_of(
      claims, [](const Claim& each) { return each.weight < Weight::implied && is_exact(each); });
  if (lacks_cuda || is_named) {
    std::erase_if(claims, [](const Claim& each) { return each.weight == Weight::implied; });
  }
  if (std::ranges::all_of(claims, [](const Claim& each) { return each.cuda.to.empty(); })) {
    throw Error(cat("no file in ", directory, " says which CUDA the project is for\n",
                    "read: Dockerfile*, environment.yml, pixi.toml, pyproject.toml, uv.lock, "
                    "requirements*.txt, .tool-versions, mise.toml"),
                "name a version, or use another target of `--for`");
  }
  std::ranges::stable_sort(claims, {}, [](const Claim& each) {
    return is_exact(each) ? 0 : each.cuda.to.empty() ? 2 : 1;
  });
  Claim decided = claims.front();
  for (const auto& claim : claims) {
    for (const auto& earlier : claims) {
      if (&earlier == &claim) break;
      const Range both = overlap(earlier.cuda, claim.cuda);
      if (!both.is_above(both.from)) continue;
      throw Error(cat("the project's files disagree\n", place_of(earlier), " says CUDA ",
                      describe_range(earlier.cuda), "\n", place_of(claim), " says CUDA ",
                      describe_range(claim.cuda)),
                  "name the version that you mean, as in `cudaenv local 12.4`");
    }
    decided.cuda = overlap(decided.cuda, claim.cuda);
  }
  return decided;
}

}  // namespace cudaenv
