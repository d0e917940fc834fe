#include "toolkit/discovery.hpp"

#include <map>
#include <set>

#include "core/log.hpp"
#include "core/tools.hpp"
#include "platform/files.hpp"
#include "toolkit/home.hpp"

namespace cudaenv {
namespace {

/// Paths that people and variables give for a toolkit, below the directory that stands for it.
constexpr std::array<std::string_view, 6> inner_parts{"/bin/nvcc.exe", "/bin/nvcc",
                                                      "/bin",          "/lib/nvidia-cuda-toolkit",
                                                      "/lib/cuda",     "/targets/x86_64-linux"};

bool can_be_indexed(std::string_view path) {
  return !contains_any(path, "\t\n") && split_list(path).size() == 1;
}

/// A link to a shim in a toolkit's place would make the shim run itself.
bool is_shim(const std::string& program) {
  const auto place = shim_place(real_path(program).value_or(""));
  return place && exists(place->root.index_file());
}

Strings usual_places(const Context& context) {
  Strings places;
  for (const Layout* layout : layouts()) {
    append(places, layout->usual_places(context));
  }
  // Anyone could have put a program in these.
  std::erase_if(places, [](const std::string& place) {
    return is_world_writable(place) || is_world_writable(parent_of(place));
  });
  // micromamba lists the environments of other roots too, which come and go with their installers.
  std::erase_if(places, [](const std::string& place) {
    const Root root{parent_of(parent_of(place))};
    return parent_of(place) == root.toolkits() && exists(root.index_file());
  });
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDA_ROOT"}) {
    places.push_back(context.variables.get(name));
  }
  for (const auto& directory : search_path(context.variables)) {
    const std::string nvcc = nvcc_in(directory);
    if (is_absolute(directory) && exists(nvcc)) {
      append(places, {parent_of(normalize(directory)), resolved(nvcc)});
    }
  }
  return places;
}

Strings places_in(const Strings& search_path, const Context& context) {
  Strings places;
  for (const auto& directory : search_path) {
    places.push_back(directory);
    const auto itself = toolkit_at(directory, context);
    if (itself && !itself->toolkit.layout->incidental) continue;
    add_places(places, directory, "* versions/*");
    for (const Layout* layout : layouts()) add_places(places, directory, layout->nested);
  }
  return places;
}

}  // namespace

std::optional<Candidate> toolkit_at(const std::string& path, const Context& context) {
  const auto real = is_absolute(path) ? real_path(path) : std::nullopt;
  if (!real || !can_be_indexed(*real)) return std::nullopt;
  if (const auto record = read_home_record(*real)) {
    const Entry& shared = record->entry;
    auto toolkit = recognize(shared.toolkit, context);
    if (!toolkit) return std::nullopt;
    return Candidate{std::move(*toolkit), std::max(shared.standing, Standing::discovered),
                     shared.name};
  }
  for (const auto part : inner_parts) {
    if (!replace_all(*real, "\\", "/").ends_with(part)) continue;
    if (auto outer = toolkit_at(real->substr(0, real->size() - part.size()), context)) return outer;
  }
  if (on_windows && exists(join_path(*real, "conda-meta"))) {
    return toolkit_at(join_path(*real, "Library"), context);
  }
  auto toolkit = recognize(*real, context);
  if (!toolkit || is_shim(toolkit->anatomy.nvcc)) return std::nullopt;
  const bool incidental = toolkit->layout->incidental;
  Candidate found{std::move(*toolkit), incidental ? Standing::incidental : Standing::discovered};
  if (normalize(path) != *real && can_be_indexed(path)) found.aliases.push_back(normalize(path));
  return found;
}

std::vector<Candidate> discover(const Context& context, const std::optional<Strings>& search_path,
                                const Strings& remembered) {
  Strings places;
  if (search_path) {
    places = search_path->empty() ? usual_places(context) : places_in(*search_path, context);
  }
  // A toolkit that one shell's variables revealed must not lose its home in another shell.
  if (!search_path || search_path->empty()) {
    append(places, remembered);
  }

  // The root's own homes and toolkits are known by their records, and must go when those do.
  const std::string root = resolved(context.root.path);
  const auto is_ours = [&](const std::string& place) {
    const std::string real = resolved(place);
    return below(Root{root}.homes(), real) || below(Root{root}.toolkits(), real);
  };

  std::vector<Candidate> found;
  std::map<std::string, size_t> position;
  std::set<std::string> seen;
  for (const auto& place : places) {
    auto candidate = seen.insert(place).second ? toolkit_at(place, context) : std::nullopt;
    if (!candidate || is_ours(place)) continue;
    const auto [known, is_new] = position.emplace(candidate->toolkit.directory, found.size());
    if (is_new) {
      log::debug("found a toolkit in ", known->first, " (", candidate->toolkit.layout->origin, ")");
      found.push_back(std::move(*candidate));
      continue;
    }
    Strings& aliases = found[known->second].aliases;
    append(aliases, candidate->aliases);
  }
  return found;
}

}  // namespace cudaenv
