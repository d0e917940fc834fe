#include "toolkit/survey.hpp"

#include <chrono>
#include <set>

#include "compat/host_config.hpp"
#include "core/log.hpp"
#include "platform/files.hpp"
#include "toolkit/discovery.hpp"
#include "toolkit/registration.hpp"

namespace cudaenv {
namespace {

bool was_named_by_user(Standing standing) {
  return standing <= Standing::linked;
}

/// The homes of each toolkit, by its directory.
using HomesByToolkit = std::multimap<std::string, const Entry*>;

const Entry* earlier_entry(const Candidate& candidate, const HomesByToolkit& homes) {
  const Entry* found = nullptr;
  const auto [first, last] = homes.equal_range(candidate.toolkit.directory);
  for (auto at = first; at != last; ++at) {
    const Entry* entry = at->second;
    if (was_named_by_user(candidate.standing) && entry->name == candidate.name) return entry;
    if (was_named_by_user(entry->standing) == was_named_by_user(candidate.standing) &&
        !(was_named_by_user(entry->standing) && name_fits(candidate.name, entry->version))) {
      found = entry;
    }
  }
  return found;
}

std::vector<Candidate> candidates(const Context& context, const std::optional<Strings>& search_path,
                                  const HomesByToolkit& homes) {
  std::vector<Candidate> all;
  for (const auto& [name, standing, directory] : read_registrations(context.root)) {
    auto found = toolkit_at(directory, context);
    if (!found) continue;
    all.push_back({std::move(found->toolkit), standing, name, std::move(found->aliases)});
  }

  Strings remembered;
  for (const auto& [directory, entry] : homes) {
    if (!was_named_by_user(entry->standing)) remembered.push_back(directory);
  }
  append(all, discover(context, search_path, remembered));
  return all;
}

std::string joined_tools(const Contents& contents) {
  std::map<std::string, Strings> by_directory;
  for (const auto& [name, path] : contents.tools) by_directory[parent_of(path)].push_back(name);
  Strings items;
  for (const auto& [directory, names] : by_directory) {
    items.push_back(directory);
    append(items, names);
  }
  return join_list(items);
}

/// All but the name and the serial.
std::optional<Entry> read_entry(const Toolkit& toolkit) {
  const auto identity = identify(toolkit);
  if (!identity) {
    log::debug("no file tells the version of ", toolkit.directory);
    return std::nullopt;
  }
  const Contents contents = toolkit.layout->describe(toolkit.directory);
  Strings releases;
  for (const auto& release : identity->releases) releases.push_back(release.str());
  Strings watched{toolkit.anatomy.nvcc};
  append(watched, identity->sources);
  append(watched, contents.watched);

  Entry entry;
  entry.version = identity->version;
  entry.releases = join_list(releases);
  entry.toolkit = toolkit.directory;
  entry.own_roots = join_list(contents.own_roots);
  entry.tools = joined_tools(contents);
  entry.watched = join_list(watched);
  entry.stamp = stamp_of(watched);
  // A gcc beside nvcc is found first: Debian's wrapper, or a link that the user has made.
  if (!on_windows && !exists(join_path(parent_of(toolkit.anatomy.nvcc), "gcc"))) {
    entry.gcc_limit =
        compiler_limits(read_host_config(toolkit.anatomy.include_directories), entry.version).gcc;
  }
  return entry;
}

/// Aliases that were seen in another shell stay for as long as they lead here.
void add_aliases(Entry& entry, const Strings& aliases) {
  Strings roots = split_list(entry.own_roots);
  if (!has(roots, entry.toolkit)) return;
  std::erase_if(roots, [&](const std::string& root) {
    return read_link(root) && !same_file(root, entry.toolkit);
  });
  for (const auto& alias : aliases) {
    if (!has(roots, alias)) roots.push_back(alias);
  }
  entry.own_roots = join_list(roots);
}

/// Hands out names, none of which differs from another in case alone.
class Names {
 public:
  Names(const Root& root, const Homes& homes) {
    // What somebody else put in `versions/` is left alone.
    for (const auto& name : list_directory(root.homes())) {
      if (!homes.contains(name)) taken_.insert(lower(name));
    }
  }

  bool take(const std::string& name) { return taken_.insert(lower(name)).second; }

  std::string take_free(const std::string& wanted, std::string_view origin) {
    return free_name(wanted, origin, [this](const std::string& name) { return take(name); });
  }

 private:
  std::set<std::string> taken_;
};

struct Draft {
  Entry entry;
  const Candidate* candidate;
  const Entry* earlier;
};

void give_names(std::vector<Draft>& drafts, Names names) {
  // When two toolkits want a name, it goes to the one that the version would select.
  std::ranges::stable_sort(drafts, [](const Draft& a, const Draft& b) {
    return std::tie(a.entry.standing, b.entry.version) <
           std::tie(b.entry.standing, a.entry.version);
  });
  const auto claim = [&](Entry& entry, const std::string& name) {
    if (entry.name.empty() && name_fits(name, entry.version) && names.take(name)) entry.name = name;
  };
  for (auto& [entry, candidate, earlier] : drafts) {
    if (was_named_by_user(entry.standing)) claim(entry, candidate->name);
  }
  for (auto& [entry, candidate, earlier] : drafts) {
    if (earlier != nullptr) claim(entry, earlier->name);
  }
  for (auto& [entry, candidate, earlier] : drafts) {
    if (!entry.name.empty()) continue;
    const bool has_wish = !candidate->name.empty() && name_fits(candidate->name, entry.version);
    entry.name = names.take_free(has_wish ? candidate->name : entry.version.series().str(),
                                 candidate->toolkit.layout->origin);
  }
}

/// A serial is the time of a home's shims, and sets their size. It changes with the compiler.
void give_serials(std::vector<Draft>& drafts, const Homes& homes) {
  // A time in the future would upset Make, so there is room for many homes before the present.
  const auto yesterday = std::chrono::system_clock::now() - std::chrono::hours(24);
  std::int64_t next = std::chrono::system_clock::to_time_t(yesterday);
  std::set<std::int64_t> sizes;
  for (const auto& [name, home] : homes) {
    next = std::max(next, home.entry.serial + 1);
    sizes.insert(home.entry.serial % shim_size_spread);
  }
  for (auto& [entry, candidate, earlier] : drafts) {
    if (earlier != nullptr && earlier->name == entry.name && earlier->version == entry.version &&
        earlier->host_compiler == entry.host_compiler) {
      entry.serial = earlier->serial;
      continue;
    }
    while (std::ssize(sizes) < shim_size_spread && !sizes.insert(next % shim_size_spread).second) {
      ++next;
    }
    entry.serial = next++;
  }
}

}  // namespace

bool is_dormant(const Entry& home) {
  return !was_named_by_user(home.standing) && home.is_current();
}

Homes read_homes(const Root& root, const std::optional<Index>& index) {
  Homes homes;
  for (const auto& name : list_directory(root.homes())) {
    auto record = read_home_record(root.home(name));
    if (record && record->entry.name == name && !read_link(root.home(name))) {
      homes.emplace(name, std::move(*record));
    }
  }
  if (index) {
    for (const auto& entry : index->entries) homes.try_emplace(entry.name, HomeRecord{entry, ""});
  }
  return homes;
}

std::vector<Surveyed> survey(const Context& context, const std::optional<Strings>& search_path,
                             const Homes& homes, Depth depth, CompilerFinder& compilers) {
  HomesByToolkit by_toolkit;
  for (const auto& [name, home] : homes) by_toolkit.emplace(home.entry.toolkit, &home.entry);

  const std::vector<Candidate> found = candidates(context, search_path, by_toolkit);
  std::vector<Draft> drafts;
  for (const auto& candidate : found) {
    const Entry* earlier = earlier_entry(candidate, by_toolkit);
    const bool unchanged = earlier != nullptr && depth == Depth::changes && earlier->is_current();
    auto entry = unchanged ? std::optional(*earlier) : read_entry(candidate.toolkit);
    if (!entry) continue;
    entry->name.clear();
    entry->standing = candidate.standing;
    entry->origin = candidate.standing == Standing::installed ? "installed"
                    : candidate.standing == Standing::linked  ? "linked"
                                                              : candidate.toolkit.layout->origin;
    add_aliases(*entry, candidate.aliases);
    drafts.push_back({std::move(*entry), &candidate, earlier});
  }
  Names names(context.root, homes);
  std::set<std::string> seen;
  for (const auto& draft : drafts) seen.insert(draft.entry.toolkit);
  for (const auto& [name, home] : homes) {
    if (!seen.contains(home.entry.toolkit) && is_dormant(home.entry)) names.take(name);
  }
  give_names(drafts, std::move(names));
  if (const auto gcc = compilers.default_gcc(); gcc && !on_windows && !drafts.empty()) {
    compilers.version_of(*gcc);
  }
  for (auto& [entry, candidate, earlier] : drafts) {
    compilers.choose_for(
        entry, earlier != nullptr && !earlier->host_is_users ? earlier->host_compiler : "");
  }
  give_serials(drafts, homes);

  std::vector<Surveyed> result;
  std::set<std::string> with_user_name;
  for (auto& [entry, candidate, earlier] : drafts) {
    // Linking a toolkit under a new name takes no home away, but discovery gives it no second one.
    if (was_named_by_user(entry.standing)) with_user_name.insert(entry.toolkit);
    if (!was_named_by_user(entry.standing) && with_user_name.contains(entry.toolkit) &&
        (earlier == nullptr || earlier->name != entry.name)) {
      continue;
    }
    result.push_back({std::move(entry), candidate->toolkit});
  }
  std::ranges::sort(result, older, &Surveyed::entry);
  return result;
}

}  // namespace cudaenv
