#include "toolkit/registration.hpp"

#include "config/value_file.hpp"
#include "core/format.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "platform/tree.hpp"

namespace cudaenv {
namespace {

constexpr std::string_view kind = "toolkit";
constexpr std::string_view suffix = ".path";

std::string directory_for(const Root& root, Standing standing) {
  return standing == Standing::installed ? root.installed() : root.links();
}

std::string file_of(const Root& root, const Registration& registration) {
  return join_path(directory_for(root, registration.standing), cat(registration.name, suffix));
}

}  // namespace

std::vector<Registration> read_registrations(const Root& root) {
  std::vector<Registration> found;
  for (const Standing standing : {Standing::installed, Standing::linked}) {
    for (const auto& file : glob(directory_for(root, standing), cat("*", suffix))) {
      const auto directory = read_value_file(kind, file);
      if (!directory) {
        throw Error(cat(file, " is damaged"), "remove it, then add the toolkit again");
      }
      const std::string_view name = base_name(file);
      found.push_back({std::string(name.substr(0, name.size() - suffix.size())), standing,
                       absolute(*directory, root.path)});
    }
  }
  return found;
}

void write_registration(const Root& root, const Registration& registration) {
  // A path inside the root is kept relative, so that the root can be moved or copied.
  const auto inside = below(root.path, registration.directory);
  write_value_file(kind, file_of(root, registration), inside.value_or(registration.directory));
}

void remove_registration(const Root& root, const Registration& registration) {
  remove_tree(file_of(root, registration));
}

std::string free_name(const std::string& wanted, std::string_view origin,
                      const std::function<bool(const std::string&)>& is_free) {
  std::string name = wanted;
  for (int count = 1; !is_free(name); ++count) {
    name = cat(wanted, "-", origin, count == 1 ? "" : cat("-", std::to_string(count)));
  }
  return name;
}

bool name_fits(const std::string& name, const Version& version) {
  const auto claimed = Version::parse_start(name);
  return !claimed || version.starts_with(claimed->series());
}

void check_name(const std::string& name, const Version& version, const std::string& directory,
                const Index& index) {
  const std::string hint = cat("choose a name such as ", version.series().str(), "-mine");
  bool is_plain = false;
  try {
    const Request request = parse_request(name);
    is_plain = request.str() == name && !contains(name, ":") &&
               (request.kind == Request::Kind::name || request.number.size() >= 2);
  } catch (const Error&) {
    is_plain = false;
  }
  if (!is_plain) throw Error(cat("`", name, "` cannot be a toolkit's name"), hint);
  if (!name_fits(name, version)) {
    throw Error(cat("`", name, "` cannot be the name of CUDA ", version.str()), hint);
  }
  const Entry* holder = index.find(by_name(name));
  if (holder != nullptr && (holder->toolkit != directory || holder->name != name)) {
    throw Error(cat("the name `", holder->name, "` belongs to the toolkit in ", holder->toolkit),
                hint);
  }
  if (holder == nullptr && file_status(index.root.home(name), Links::keep)) {
    throw Error(cat(index.root.home(name), " exists, and cudaenv did not make it"), hint);
  }
}

}  // namespace cudaenv
