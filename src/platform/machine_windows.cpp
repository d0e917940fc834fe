#include "platform/machine.hpp"
#include "platform/win32_windows.hpp"

namespace cudaenv {

std::string processor_name() {
  SYSTEM_INFO info{};
  ::GetNativeSystemInfo(&info);
  return info.wProcessorArchitecture == PROCESSOR_ARCHITECTURE_ARM64 ? "aarch64" : "x86_64";
}

Strings local_drives() {
  Strings drives;
  const DWORD present = ::GetLogicalDrives();
  for (unsigned bit = 0; bit < 26; ++bit) {
    const std::string drive{static_cast<char>('A' + bit), ':', '\\'};
    if (((present >> bit) & 1U) != 0 && ::GetDriveTypeW(widen(drive).c_str()) == DRIVE_FIXED) {
      drives.push_back(drive);
    }
  }
  return drives;
}

}  // namespace cudaenv
