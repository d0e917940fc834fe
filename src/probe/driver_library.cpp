#include "probe/driver_library.hpp"

#include "binary/loader.hpp"
#include "core/probing.hpp"
#include "platform/files.hpp"

namespace cudaenv {

DriverLibrary find_driver_library(const Context& context) {
  constexpr const char* name = "libcuda.so.1";
  Strings places;
  for (const auto& directory : split_list(context.variables.get("LD_LIBRARY_PATH"))) {
    places.push_back(join_path(directory, name));
  }
  const size_t on_path = places.size();
  for (const auto& entry : read_loader_cache(context)) {
    if (entry.name == name && !contains(entry.path, "i386") && !contains(entry.path, "lib32")) {
      append(places, {entry.path, context.system_path(entry.path)});
    }
  }
  add_places(places, context.system_path("/usr"),
             "lib/*64*-linux-gnu/libcuda.so.1 lib64/libcuda.so.1 lib/libcuda.so.1 "
             "lib/wsl/lib/libcuda.so.1");
  for (size_t at = 0; at < places.size(); ++at) {
    if (!is_visible(places[at])) continue;
    const std::string real = resolved(places[at]);
    const std::string version(line_after(base_name(real), ".so.").value_or(""));
    const bool is_compat =
        std::ranges::any_of(words(parent_of(real), "/"), [](const std::string& part) {
          return part == "compat" || part.starts_with("cuda-compat") || part.starts_with("compat_");
        });
    return {places[at], Version::or_empty(version)[0] >= 100 ? version : "", at < on_path,
            is_compat};
  }
  return {};
}

std::string compat_fault(const DriverLibrary& library, const Driver& driver) {
  const Version version = Version::or_empty(library.version);
  if (!library.is_compat || driver.system == "jetson" || driver.version.empty() ||
      version == driver.version) {
    return "";
  }
  if (driver.system == "windows") {
    return "it is a Linux driver's, and WSL has only the Windows driver";
  }
  if (!version.empty() && version < driver.version) {
    return cat("it is older than driver ", driver.spelled, " (error 803)");
  }
  // Those of CUDA 13.1 and of 12.0 dropped GPUs.
  const Version oldest_gpu = version[0] >= 590   ? Version{7, 5}
                             : version[0] >= 525 ? Version{5, 0}
                                                 : Version{};
  for (const auto& gpu : driver.gpus) {
    if (matches_any(words("*geforce* *titan* *laptop*"), lower(gpu.name))) {
      return cat(gpu.name, " is no data-centre GPU (error 804)");
    }
    if (!gpu.capability.empty() && gpu.capability < oldest_gpu) {
      return cat("it needs compute capability ", oldest_gpu.str(), ", and ", gpu.name, " has ",
                 gpu.capability.str());
    }
  }
  return "";
}

Driver effective_driver(Driver driver, const DriverLibrary& library) {
  if (library.is_compat && driver.system == "linux" &&
      Version::or_empty(library.version) > driver.version && !driver.version.empty() &&
      compat_fault(library, driver).empty()) {
    driver.version = Version::or_empty(library.version);
    driver.spelled = library.version;
    driver.newest_cuda = {};
  }
  return driver;
}

}  // namespace cudaenv
