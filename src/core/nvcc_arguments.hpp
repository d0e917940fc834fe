#pragma once

#include "platform/text.hpp"

namespace cudaenv {

/// What the guards against mixing need to know of a command line.
struct NvccArguments {
  Strings directories;        ///< given to -I, -isystem and -L, in any of their spellings
  bool makes_object = false;  ///< its output will be linked by another command
  bool names_host_compiler = false;
};

/// `arguments` starts with the program's name.
NvccArguments scan_nvcc_arguments(const Strings& arguments);

}  // namespace cudaenv
