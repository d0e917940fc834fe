#pragma once

#include "cli/command.hpp"
#include "install/needs.hpp"

// Getting what a selection needs: for `install`, and for `--install` of other commands.
namespace cudaenv {

/// As `cudaenv install` does with these arguments: the toolkit and the add-ons, and no gcc.
void install_selection(App& app, const Arguments& arguments, const Selection& asked);

/// Stores the cuDNN or NCCL archive at `path`. `cuda` may be empty.
void install_archive(App& app, const Arguments& arguments, const std::string& path,
                     const Version& cuda, const AddOns& wanted);

enum class Locks : std::uint8_t { follow, ignore };

/// Gets all that `asked` lacks, a gcc too, after one question. Returns the names of what it got.
Strings complete_selection(App& app, const Arguments& arguments, const Selection& asked,
                           Locks locks);

/// Gets the newest gcc within `limit`.
void install_gcc(App& app, const Arguments& arguments, const Entry& entry, const Version& limit);

}  // namespace cudaenv
