#pragma once

#include <optional>

#include "core/entry.hpp"
#include "toolkit/discovery.hpp"

// Turning a toolkit on the disk into an entry of the index.
namespace cudaenv {

/// What the candidate's files say: an entry with no name, serial or host compiler yet. Nothing if
/// no file tells its version.
std::optional<Entry> read_entry(const Candidate& candidate);

/// `entry` with all that `from` says of the toolkit's files.
Entry with_reading(Entry entry, const Entry& from);

/// Makes a fresh reading of a known toolkit remember the states in which it was seen before. False
/// if this state is one of those, and another than `earlier` describes: machines that differ at one
/// path then take turns, and the stored entry must stay as it is.
bool add_earlier_states(Entry& fresh, const Entry& earlier);

}  // namespace cudaenv
