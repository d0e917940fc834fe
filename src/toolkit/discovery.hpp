#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/index.hpp"
#include "toolkit/identify.hpp"

namespace cudaenv {

/// A toolkit that should have a home.
struct Candidate {
  Toolkit toolkit;
  Standing standing = Standing::discovered;
  std::string name{};  ///< the name that it was given, here or in the root that shares it
  Strings aliases{};   ///< other paths that lead to it
};

/// The toolkit that `path` stands for: the directory itself, the one behind another root's home, or
/// the one that a part such as `bin` belongs to.
std::optional<Candidate> toolkit_at(const std::string& path, const Context& context);

/// The toolkits in `search_path`; if it is empty, those in the usual places and in `remembered`; if
/// it is not known, those in `remembered`. Aliases count once. Runs nothing and looks into no
/// project.
std::vector<Candidate> discover(const Context& context, const std::optional<Strings>& search_path,
                                const Strings& remembered);

}  // namespace cudaenv
