#pragma once

#include <optional>

#include "core/index.hpp"
#include "toolkit/layout.hpp"

// A toolkit with add-ons has a home of its own, which links the toolkit and each add-on.
namespace cudaenv {

/// The newest stored add-on that answers `wanted` and serves this toolkit.
std::optional<AddOn> stored_add_on(const Root& root, const AddOn& wanted, const Version& toolkit);

/// The entry for `base` with these stored add-ons. It has no serial yet.
Entry with_add_ons(const Entry& base, const AddOns& add_ons);

/// What the entry's home links: the toolkit's `contents`, less its own copies of the add-ons, and
/// the add-ons' files.
Contents with_add_on_files(Contents contents, const Entry& entry, const Root& root);

}  // namespace cudaenv
