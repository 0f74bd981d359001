// Gives the program's large allocations to the pager. All others go on to the
// allocator that it would have had, by tail calls: that may look at its caller.
#include "mpi/Callers.h"
#include "mpi/Pager.h"
#include <cstring>
#include <malloc.h>

namespace looplift::mpi {
namespace {

/// No page of any system is smaller.
constexpr size_t PageAlignment = 4096;

[[gnu::noinline]] bool isProgram() { return caller() == Caller::AllRanks; }

bool isForPager(size_t Size, size_t Alignment = 1) {
  return Size >= Pager::LeastBytes.load(std::memory_order_relaxed) &&
         Size < PTRDIFF_MAX / 2 && Alignment <= PageAlignment && Pager::TakesMore && isProgram();
}

/// 0 unless the pager has given \p Block.
size_t pagedSize(const void *Block) {
  return Block && reinterpret_cast<uintptr_t>(Block) % PageAlignment == 0 &&
                 Pager::LeastBytes != SIZE_MAX
             ? Pager::get().sizeOf(Block)
             : 0;
}

} // namespace
} // namespace looplift::mpi

using namespace looplift::mpi;

// They are weak, so that an allocator or a sanitizer in the program itself wins.
// NOLINTBEGIN(readability-*,misc-use-anonymous-namespace)
extern "C" {

[[gnu::weak]] void *malloc(size_t Size) noexcept {
  return isForPager(Size) ? Pager::get().allocate(Size)
                          : LOOPLIFT_REAL(malloc)(Size);
}

[[gnu::weak]] void *calloc(size_t Count, size_t Size) noexcept {
  // Before version 2.34, glibc's dlsym() calls this, and can do without.
  static decltype(&calloc) Real = nullptr;
  static bool IsLookingUp = false;
  if (!Real && !std::exchange(IsLookingUp, true))
    Real = LOOPLIFT_REAL(calloc);
  if (!Real)
    return nullptr;
  return Count <= PTRDIFF_MAX / std::max<size_t>(Size, 1) &&
                 isForPager(Count * Size)
             ? Pager::get().allocate(Count * Size)
             : Real(Count, Size);
}

[[gnu::weak]] void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return isForPager(Size, Alignment)
             ? Pager::get().allocate(Size)
             : LOOPLIFT_REAL(aligned_alloc)(Alignment, Size);
}

[[gnu::weak]] void *memalign(size_t Alignment, size_t Size) noexcept {
  return isForPager(Size, Alignment) ? Pager::get().allocate(Size)
                                     : LOOPLIFT_REAL(memalign)(Alignment, Size);
}

[[gnu::weak]] int posix_memalign(void **Into, size_t Alignment,
                                 size_t Size) noexcept {
  if (!isForPager(Size, Alignment))
    return LOOPLIFT_REAL(posix_memalign)(Into, Alignment, Size);
  *Into = Pager::get().allocate(Size);
  return *Into ? 0 : ENOMEM;
}

static void ownFree(void *Block) noexcept {
  if (pagedSize(Block) > 0)
    Pager::get().release(Block);
  else
    LOOPLIFT_REAL(free)(Block);
}
[[gnu::weak, gnu::alias("ownFree")]] void free(void *Block) noexcept;

[[gnu::weak]] void *realloc(void *Old, size_t Size) noexcept {
  const size_t Had = pagedSize(Old);
  if (Had == 0)
    return Old ? LOOPLIFT_REAL(realloc)(Old, Size) : malloc(Size);
  void *New = malloc(Size);
  if (New) {
    std::memcpy(New, Old, std::min(Had, Size));
    Pager::get().release(Old);
  }
  return New;
}

[[gnu::weak]] size_t malloc_usable_size(void *Block) noexcept {
  const size_t Size = pagedSize(Block);
  return Size > 0 ? Size : LOOPLIFT_REAL(malloc_usable_size)(Block);
}
}
// NOLINTEND(readability-*,misc-use-anonymous-namespace)

bool looplift::mpi::watchesHeap() {
  return dlsym(RTLD_DEFAULT, "free") == reinterpret_cast<void *>(&ownFree);
}
