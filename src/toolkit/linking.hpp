#pragma once

#include "config/settings.hpp"
#include "core/launch.hpp"

// What cudaenv adds to a link, and what it checks in one.
namespace cudaenv {

/// Whether what is linked records where the home's libraries are. Package builds set
/// SOURCE_DATE_EPOCH, and what they make goes to other machines.
bool wants_run_path(const Settings& settings, const Variables& variables);

/// For linkers that have no shim: the home's libraries, last in LD_RUN_PATH.
void add_run_path_variable(const std::string& home, Variables& variables);

/// Gives nvcc's link a run path if one is wanted and it takes a shared library of the home, and
/// otherwise none.
void add_run_path(const NvccArguments& link, const Entry& entry, const Context& context,
                  const Index& index, const Settings& settings, Invocation& invocation);

/// A warning for each other toolkit that compiled an object or an archive of the link.
Warnings objects_of_other_toolkits(const NvccArguments& link, const Entry& entry);

}  // namespace cudaenv
