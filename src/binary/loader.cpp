#include "binary/loader.hpp"

#include <deque>
#include <set>

#include "core/log.hpp"
#include "platform/files.hpp"
#include "platform/machine.hpp"

namespace cudaenv {
namespace {

constexpr size_t most_libraries = 2000;

Strings expanded(Strings directories, const std::string& origin) {
  for (auto& each : directories) {
    each = replace_all(replace_all(each, "${ORIGIN}", origin), "$ORIGIN", origin);
    if (each.empty()) each = ".";
  }
  return directories;
}

}  // namespace

std::vector<LoadedLibrary> parse_loader_cache(const Bytes& file) {
  // An older table may come first.
  const size_t start = file.start(file.size()).find("glibc-ld.so.cache1.1");
  if (start == std::string_view::npos) return {};
  const Bytes table = file.part(start, file.size() - start);
  std::vector<LoadedLibrary> entries;
  for (std::uint64_t at = 0; at < std::min<std::uint64_t>(table.number(20, 4), 100'000); ++at) {
    const Bytes entry = table.part(48 + (at * 24), 24);
    // Those that need a feature of the processor are left out.
    if (entry.number(16, 8) == 0) {
      entries.push_back({table.text(entry.number(4, 4)), table.text(entry.number(8, 4))});
    }
  }
  return entries;
}

std::vector<LoadedLibrary> read_loader_cache(const Context& context) {
  try {
    return parse_loader_cache(Bytes::of_text(
        read_file(context.system_path("/etc/ld.so.cache"), 16U << 20U).value_or("")));
  } catch (const Error& error) {
    log::debug("the loader's cache is left out: ", error.what());
    return {};
  }
}

const std::optional<DynamicSection>& Loader::section_of(const std::string& path) {
  const auto [known, is_new] = sections_.try_emplace(path);
  if (is_new) known->second = read_dynamic_section(path);
  return known->second;
}

Strings Loader::candidates(const std::string& name, const Module& asking,
                           const Module& program) const {
  if (contains(name, '/')) return expanded({name}, asking.origin);
  const DynamicSection& section = *asking.section;
  Strings paths = section.is_rpath ? asking.rpath : Strings{};
  append(paths,
         expanded(split(replace_all(context_.variables.get("LD_LIBRARY_PATH"), ";", ":"), ':'),
                  program.origin));
  if (!section.is_rpath) append(paths, expanded(section.run_path, asking.origin));
  for (auto& directory : paths) directory = join_path(directory, name);
  if (section.shuns_defaults) return paths;
  for (const auto& entry : cache_) {
    if (entry.name == name) paths.push_back(entry.path);
  }
  const std::string triple = cat(processor_name(), "-linux-gnu");
  const bool is_debian = is_directory(context_.system_path("/usr/lib/" + triple));
  for (const auto& directory :
       is_debian ? Strings{"/lib/" + triple, "/usr/lib/" + triple, "/lib", "/usr/lib"}
                 : Strings{"/lib64", "/usr/lib64"}) {
    paths.push_back(join_path(context_.system_path(directory), name));
  }
  return paths;
}

std::vector<LoadedLibrary> Loader::libraries_of(const std::string& path,
                                                const DynamicSection& section) {
  std::deque<Module> modules;
  const auto add = [&](const std::string& file, const DynamicSection& own,
                       const Strings& inherited) {
    const std::string origin = parent_of(absolute(file, context_.real_directory));
    Strings rpath = own.is_rpath ? expanded(own.run_path, origin) : Strings{};
    append(rpath, inherited);
    modules.push_back({origin, &own, std::move(rpath)});
  };
  add(section.is_program ? resolved(path) : path, section, {});

  std::vector<LoadedLibrary> found;
  std::set<std::string> names{section.soname};
  for (size_t at = 0; at < modules.size(); ++at) {
    Strings needed = at == 0 ? words(context_.variables.get("LD_PRELOAD"), " :") : Strings{};
    append(needed, modules[at].section->needed);
    for (const auto& name : needed) {
      if (found.size() == most_libraries || !names.insert(name).second) continue;
      found.push_back({name, ""});
      for (const auto& candidate : candidates(name, modules[at], modules.front())) {
        const auto& library = section_of(candidate);
        if (!library || library->machine != section.machine) continue;
        found.back().path = candidate;
        if (contains(name, '/') && !library->soname.empty()) found.back().name = library->soname;
        names.insert(library->soname);
        add(candidate, *library, modules[at].rpath);
        break;
      }
    }
  }
  return found;
}

}  // namespace cudaenv
