// The shim lives for microseconds, so it takes memory from one block and never gives any back. That
// saves malloc's start-up, and keeps the number of system calls the same however large the index.
#include <array>
#include <cstddef>
#include <cstdlib>
#include <functional>
#include <new>

namespace {

// Pages that are never touched cost nothing.
alignas(std::max_align_t) std::array<std::byte, size_t{1} << 20U> arena;
size_t used = 0;

}  // namespace

void* operator new(size_t size) {
  constexpr size_t step = alignof(std::max_align_t);
  if (size < arena.size() - used) {
    void* block = arena.data() + used;
    used += (size / step + 1) * step;
    return block;
  }
  void* block = std::malloc(size);
  if (block == nullptr) throw std::bad_alloc();
  return block;
}

void operator delete(void* block) noexcept {
  const std::less<> before;
  if (before(block, arena.data()) || !before(block, arena.data() + arena.size())) std::free(block);
}

void operator delete(void* block, size_t /*size*/) noexcept {
  operator delete(block);
}
