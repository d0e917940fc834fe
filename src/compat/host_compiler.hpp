#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/index.hpp"

// Giving nvcc an older gcc when the default one is too new for it.
namespace cudaenv {

/// What the user sets to have nvcc left alone.
inline constexpr std::string_view default_compiler = "default";

/// Finds compilers and asks them their versions, each once: the answers are kept in the index.
class CompilerFinder {
 public:
  CompilerFinder(const Context& context, std::vector<KnownCompiler> known);

  /// Empty if it is not a GNU or clang compiler that runs.
  Version version_of(const std::string& path);

  /// The `gcc` that nvcc would find.
  std::optional<std::string> default_gcc() const;

  /// Sets `host_compiler` and `host_is_users`. `earlier` is the choice so far, which stays while it
  /// fits.
  void choose_for(Entry& entry, const std::string& earlier);

  /// The newest installed g++ that is no newer than `limit`.
  std::optional<std::string> best_within(const Version& limit);

  [[nodiscard]] const std::vector<KnownCompiler>& known() const { return known_; }

 private:
  const Context& context_;
  std::vector<KnownCompiler> known_;
  std::optional<Strings> installed_;
};

/// The C compiler that goes with a C++ compiler.
std::string c_compiler_for(const std::string& cxx);

/// The user's choice for a home: a path, an MSVC toolset's version, or `default_compiler`.
std::string compiler_choice_file(const Root& root, const std::string& name);
std::optional<std::string> read_compiler_choice(const Root& root, const std::string& name);
void write_compiler_choice(const Root& root, const std::string& name,
                           const std::optional<std::string>& choice);

/// A command that installs a g++ of this version on this machine.
std::string compiler_install_command(const Version& limit, const Context& context);

}  // namespace cudaenv
