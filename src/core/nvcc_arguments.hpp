#pragma once

#include "platform/text.hpp"
#include "platform/variables.hpp"

namespace cudaenv {

/// What the guards against mixing need to know of a command line.
struct NvccArguments {
  Strings directories;        ///< given to -I, -isystem and -L, in any of their spellings
  bool makes_object = false;  ///< its output will be linked by another command
  bool names_host_compiler = false;
  std::string host_compiler;  ///< the last that it names
  Strings architectures;      ///< their numbers, such as `86`
  bool links = false;         ///< it makes a program or a shared library
  bool combines = false;      ///< it links, or makes an archive or a device link
  Strings built_inputs;       ///< objects, archives and shared libraries, by their paths
  Strings libraries;          ///< as `-l` names them, the shared runtime too
  bool has_run_path = false;  ///< the linker is given one
  bool has_run_path_tag = false;
};

/// `arguments` starts with the program's name.
NvccArguments scan_nvcc_arguments(const Strings& arguments);

/// The arguments as nvcc will see them: with those of its variables and of its option files.
Strings whole_nvcc_arguments(Strings arguments, const Variables& variables);

}  // namespace cudaenv
