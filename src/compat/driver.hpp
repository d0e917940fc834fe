#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/context.hpp"
#include "core/version.hpp"

namespace cudaenv {

struct Gpu {
  std::string name;
  Version capability;  ///< empty with a driver too old to tell
};

struct Driver {
  Version version{};      ///< empty if there is none
  std::string spelled{};  ///< with its leading zeros
  /// Whose numbering it follows: `linux`, `windows` (under WSL too) or `jetson`, which has no
  /// table.
  std::string system = "linux";
  Version newest_cuda{};  ///< as the driver itself says
  std::string library_version{};
  std::vector<Gpu> gpus{};
  std::string trouble{};  ///< why nvidia-smi, which is there, did not answer
};

/// `files` never starts nvidia-smi where a file tells the version, since it can take seconds.
enum class Ask : std::uint8_t { files, everything };

bool is_jetson(const Context& context);

Driver read_driver(const Context& context, Ask ask);

/// The newest series that the driver runs in full: its own word, else the table's.
Version newest_cuda_for(const Driver& driver);

}  // namespace cudaenv
