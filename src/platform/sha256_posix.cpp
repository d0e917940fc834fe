#include "platform/sha256.hpp"

#include "platform/error.hpp"
#include "platform/files.hpp"

#ifdef CUDAENV_LIBCRYPTO

// The newer EVP interface would bring all of OpenSSL, and its loader, into the static program.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <fcntl.h>
#include <openssl/sha.h>

#include "platform/descriptor_posix.hpp"

std::string cudaenv::sha256_of_file(const std::string& path) {
  const Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  SHA256_CTX state{};
  SHA256_Init(&state);
  std::string buffer(size_t{1} << 18U, '\0');
  for (;;) {
    const ssize_t count = file ? ::read(file.get(), buffer.data(), buffer.size()) : -1;
    if (count < 0) throw Error(cat("cannot read ", path, ": ", last_error()));
    if (count == 0) break;
    SHA256_Update(&state, buffer.data(), static_cast<size_t>(count));
  }
  buffer.resize(SHA256_DIGEST_LENGTH);
  SHA256_Final(reinterpret_cast<unsigned char*>(buffer.data()), &state);
  return hex(buffer);
}

#else  // A user without root may have no OpenSSL headers, but has coreutils.

#include "platform/child.hpp"

std::string cudaenv::sha256_of_file(const std::string& path) {
  const ChildResult result =
      run_child({"/bin/sh", {"sh", "-c", "exec sha256sum < \"$0\"", path}, inherited_variables()});
  if (result.status != 0) throw Error(cat("cannot read ", path, ": ", trim(result.err)));
  return result.out.substr(0, 64);
}

#endif
