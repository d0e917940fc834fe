#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/request.hpp"
#include "core/root.hpp"
#include "core/version.hpp"

namespace cudaenv {

/// A list that stays as the index spells it until somebody looks into it, because a shim reads
/// every entry and looks into one. No item holds the separator of PATH.
class List {
 public:
  List() = default;
  explicit List(const Strings& items) : text_(join_list(items)) {}
  static List parse(std::string_view text);

  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] bool empty() const { return text_.empty(); }
  [[nodiscard]] Strings items() const { return split_list(text_); }
  /// The first item that `test` holds for. Allocates nothing.
  template <typename Test>
  [[nodiscard]] std::optional<std::string_view> find(const Test& test) const {
    for (std::string_view rest = text_; !rest.empty();) {
      const std::string_view item = rest.substr(0, rest.find(list_separator));
      if (test(item)) return item;
      rest.remove_prefix(std::min(item.size() + 1, rest.size()));
    }
    return std::nullopt;
  }
  [[nodiscard]] bool has(std::string_view item) const {
    return find([&](std::string_view each) { return each == item; }).has_value();
  }
  /// Adds an item that is new, and forgets the oldest beyond `most`.
  void add(const std::string& item, size_t most = SIZE_MAX);

  bool operator==(const List&) const = default;

 private:
  std::string text_;
};

/// Whether a path can be an item of a list in the index.
bool can_be_indexed(std::string_view path);

/// How a toolkit became known, in the order in which ties are broken.
enum class Standing : std::uint8_t {
  installed,
  linked,
  placed,  ///< put in `versions/` by hand
  discovered,
  incidental,  ///< a conda environment or wheel that was merely discovered
};

/// Such a toolkit is eligible whatever the search path.
inline bool was_named_by_user(Standing standing) {
  return standing <= Standing::placed;
}

/// Whether this machine can use a toolkit just now.
struct Availability {
  enum class State : std::uint8_t {
    usable,
    changed,     ///< its files differ from every known state, so the manager must read it
    failing,     ///< its storage gives errors, which may pass
    denied,      ///< this user may not read it
    homeless,    ///< it is there, but its home cannot be made
    incomplete,  ///< it cannot compile
    absent,
    excluded,  ///< by the search path
  };

  State state = State::usable;
  std::string cause{};  ///< with the path, and the system's words

  /// Whether a request goes on to the next toolkit that fits it.
  [[nodiscard]] bool is_passed_over() const { return state >= State::denied; }
  /// Whether something is wrong, where absence is only a difference between machines.
  [[nodiscard]] bool is_fault() const {
    return state >= State::failing && state <= State::homeless;
  }

  bool operator==(const Availability&) const = default;
};

/// A directory of a search path through which a toolkit was found.
struct Sighting {
  std::string directory;
  std::string alias;  ///< the link on the way, which may lead elsewhere on another machine

  bool operator==(const Sighting&) const = default;
};

/// What the user sets as the host compiler to have nvcc left alone.
inline constexpr std::string_view default_compiler = "default";

/// A toolkit that some machine has seen, and its home.
struct Entry {
  std::string name;
  Version version;  ///< nvcc's own, such as 12.4.131, or as much of it as is known
  List releases;    ///< the NVIDIA releases that it may be, such as 12.4.1
  Standing standing = Standing::discovered;
  std::string origin;
  std::string toolkit;     ///< its directory, with links resolved unless it lies in the root
  std::string store_home;  ///< its home in the root that installed it, if that is another
  List own_roots;          ///< directories, in every spelling seen, that hold nothing but it
  std::vector<Sighting> sightings;
  List tools;    ///< each directory, then the names of the tools in it
  List watched;  ///< the paths that an update changes. Without the first it is absent.
  List stamps;   ///< of `watched`, on each machine where all of this is true
  /// Stamps at which it differed from this. The home serves those too, so they cause no writing.
  List other_stamps;
  std::int64_t serial = 0;  ///< sets its shims' size and time apart from every other home's
  /// The newest gcc that it accepts; empty if not known, or if it picks its own.
  Version gcc_limit;
  List architectures;       ///< such as `86`; empty if not known
  std::string lacks;        ///< a file without which it cannot compile
  std::string host_choice;  ///< the C++ compiler that the user set, or `default_compiler`
  List host_compilers;      ///< those that the home has links to
  /// For the home of a toolkit with add-ons: the toolkit's own entry, which this one follows.
  std::string base;
  AddOns add_ons;
  /// Such as `+cudnn9`. A spelling keeps the home that it first got, so that what one project
  /// installs changes nothing for another.
  List spellings;

  /// Never stored. `Index::availability` fills it in.
  mutable std::optional<Availability> here;

  /// Its name without add-ons, under which the user's choices for the toolkit are kept.
  [[nodiscard]] const std::string& plain_name() const { return base.empty() ? name : base; }
  /// The name of its home in `versions/`.
  [[nodiscard]] std::string home_name() const;
  /// The real path of one of its tools.
  [[nodiscard]] std::optional<std::string> tool_path(std::string_view tool) const;
  [[nodiscard]] Strings tool_names() const;
  [[nodiscard]] bool matches(const Request& request) const;
  /// Whether it is known not to compile for the architecture of this number.
  [[nodiscard]] bool lacks_architecture(std::string_view number) const {
    return !number.empty() && !architectures.empty() && !architectures.has(number);
  }
  /// Its availability on a machine that has it.
  [[nodiscard]] Availability where_present() const;
  /// False if the toolkit has been updated, or is not here.
  [[nodiscard]] bool is_current() const;

  bool operator==(const Entry&) const = default;
};

/// Orders by number, oldest first.
bool older(const Entry& a, const Entry& b);

/// One toolkit can have two homes, when it is linked under a second name. Other add-ons make it
/// another.
inline bool is_same_toolkit(const Entry* other, const Entry& entry) {
  return other != nullptr && other->toolkit == entry.toolkit &&
         other->version.series() == entry.version.series() && other->add_ons == entry.add_ons;
}

}  // namespace cudaenv
