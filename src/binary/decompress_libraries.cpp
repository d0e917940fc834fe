#include <lz4.h>
#include <zstd.h>

#include "binary/bytes.hpp"
#include "binary/decompress.hpp"

namespace cudaenv {

std::optional<std::string> decompress(Compression method, std::string_view packed, size_t most) {
  constexpr const char* damaged = "its compressed device code is damaged";
  std::string plain(most, '\0');
  if (method == Compression::lz4) {
    const int size =
        LZ4_decompress_safe_partial(packed.data(), plain.data(), static_cast<int>(packed.size()),
                                    static_cast<int>(most), static_cast<int>(most));
    if (size < 0) throw Damaged(damaged);
    plain.resize(static_cast<size_t>(size));
    return plain;
  }
  const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> state(ZSTD_createDCtx(),
                                                                   ZSTD_freeDCtx);
  ZSTD_inBuffer from{packed.data(), packed.size(), 0};
  ZSTD_outBuffer to{plain.data(), plain.size(), 0};
  if (ZSTD_isError(ZSTD_decompressStream(state.get(), &to, &from)) != 0) throw Damaged(damaged);
  plain.resize(to.pos);
  return plain;
}

}  // namespace cudaenv
