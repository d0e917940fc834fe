#include "platform/win32_windows.hpp"

#include <bcrypt.h>

#include "platform/files.hpp"
#include "platform/sha256.hpp"

namespace cudaenv {

std::string sha256_of_file(const std::string& path) {
  const Handle file = open_file(path, GENERIC_READ);
  BCRYPT_ALG_HANDLE algorithm = nullptr;
  BCRYPT_HASH_HANDLE hash = nullptr;
  bool is_well =
      file && ::BCryptOpenAlgorithmProvider(&algorithm, BCRYPT_SHA256_ALGORITHM, nullptr, 0) == 0 &&
      ::BCryptCreateHash(algorithm, &hash, nullptr, 0, nullptr, 0, 0) == 0;
  std::string buffer(size_t{1} << 18U, '\0');
  auto* bytes = reinterpret_cast<UCHAR*>(buffer.data());
  for (DWORD count = 1; is_well && count > 0;) {
    is_well =
        ::ReadFile(file.get(), bytes, static_cast<DWORD>(buffer.size()), &count, nullptr) != 0 &&
        ::BCryptHashData(hash, bytes, count, 0) == 0;
  }
  const std::string cause = is_well ? "" : last_error();
  constexpr ULONG length = 32;
  is_well = is_well && ::BCryptFinishHash(hash, bytes, length, 0) == 0;
  if (hash != nullptr) ::BCryptDestroyHash(hash);
  if (algorithm != nullptr) ::BCryptCloseAlgorithmProvider(algorithm, 0);
  if (!is_well) throw cannot("read", path, cause);
  return hex(buffer.substr(0, length));
}

}  // namespace cudaenv
