// A shim lives for microseconds, so its malloc hands out one block from front to back and never
// takes anything back. That saves the real malloc's four system calls and its page faults, and
// keeps the number of calls the same however large the index. Linked only into static programs.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>

namespace {

constexpr size_t header = alignof(std::max_align_t);  // holds a block's size, for realloc
constexpr size_t chunk = size_t{2} << 20U;

// Pages that are never touched cost nothing. Memory is used once, so it is always zero when new.
alignas(header) std::array<std::byte, chunk> first_chunk;
std::byte* next = first_chunk.data();
size_t left = chunk;

void* take(size_t size) {
  if (size > (size_t{1} << 40U)) return nullptr;
  const size_t needed = header + ((size + header - 1) / header * header);
  if (needed > left) {
    const size_t length = std::max(needed, chunk);
    void* more =
        ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (more == MAP_FAILED) return nullptr;
    next = static_cast<std::byte*>(more);
    left = length;
  }
  std::byte* block = next + header;
  std::memcpy(next, &size, sizeof size);
  next += needed;
  left -= needed;
  return block;
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the C library's are reserved
extern "C" {

void* malloc(size_t size) noexcept {
  return take(size);
}

void free(void* /*block*/) noexcept {}

void* calloc(size_t count, size_t size) noexcept {
  size_t total = 0;
  return __builtin_mul_overflow(count, size, &total) ? nullptr : take(total);
}

void* realloc(void* block, size_t size) noexcept {
  void* moved = take(size);
  if (block != nullptr && moved != nullptr) {
    size_t old_size = 0;
    std::memcpy(&old_size, static_cast<std::byte*>(block) - header, sizeof old_size);
    std::memcpy(moved, block, std::min(size, old_size));
  }
  return moved;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
