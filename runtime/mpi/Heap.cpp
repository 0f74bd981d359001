// Gives the program's large allocations to the pager, and lists them all if a
// kernel needs that. The rest go on to the allocator that they would have had,
// by tail calls: that may look at its caller.
#include "mpi/Callers.h"
#include "mpi/Objects.h"
#include "mpi/Pager.h"
#include <bit>
#include <cstring>
#include <malloc.h>

namespace looplift::mpi {
namespace {

/// No page of any system is smaller.
constexpr size_t PageAlignment = 4096;

bool isLarge(size_t Size) {
  return Size >= Pager::LeastBytes.load(std::memory_order_relaxed) &&
         Size < PTRDIFF_MAX / 2 && Pager::TakesMore;
}

bool isOurs(size_t Size, const void *Caller) {
  return (isLarge(Size) || (Size >= LeastListedBytes && listsAllocations())) &&
         isProgramCode(Caller);
}

/// The pager meets no \p Alignment beyond that of a page.
template <typename F>
[[gnu::noinline]] void *allocate(size_t Size, size_t Alignment, F Otherwise) {
  void *Block = isLarge(Size) && Alignment <= PageAlignment &&
                        caller() == Caller::AllRanks
                    ? Pager::get().allocate(Size)
                    : Otherwise();
  if (Block && listsAllocations())
    listAllocation(Block, Size);
  return Block;
}

/// The next function of that name. It is null while dlsym() looks for it, which
/// may call free() and calloc(), and can do without them.
template <auto Own> decltype(Own) lookUp(const char *Name) {
  static decltype(Own) Found = nullptr;
  static bool HasAsked = false;
  if (!Found && !std::exchange(HasAsked, true))
    Found = reinterpret_cast<decltype(Own)>(dlsym(RTLD_NEXT, Name));
  return Found;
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

// They are weak, so that an allocator or a sanitizer in the program itself
// wins. NOLINTBEGIN(readability-*,misc-use-anonymous-namespace)
extern "C" {

#define LOOPLIFT_ALLOCATE(size, alignment, call)                               \
  (isOurs(size, __builtin_return_address(0))                                   \
       ? allocate(size, alignment, [=] { return call; })                       \
       : (call))

[[gnu::weak]] void *malloc(size_t Size) noexcept {
  return LOOPLIFT_ALLOCATE(Size, 1, LOOPLIFT_REAL(malloc)(Size));
}

[[gnu::weak]] void *calloc(size_t Count, size_t Size) noexcept {
  const auto Real = lookUp<calloc>("calloc");
  if (!Real || Count > PTRDIFF_MAX / std::max<size_t>(Size, 1)) {
    errno = ENOMEM;
    return nullptr;
  }
  return LOOPLIFT_ALLOCATE(Count * Size, 1, Real(Count, Size));
}

[[gnu::weak]] void *aligned_alloc(size_t Alignment, size_t Size) noexcept {
  return LOOPLIFT_ALLOCATE(Size, Alignment,
                           LOOPLIFT_REAL(aligned_alloc)(Alignment, Size));
}

[[gnu::weak]] void *memalign(size_t Alignment, size_t Size) noexcept {
  return LOOPLIFT_ALLOCATE(Size, Alignment,
                           LOOPLIFT_REAL(memalign)(Alignment, Size));
}

[[gnu::weak]] int posix_memalign(void **Into, size_t Alignment,
                                 size_t Size) noexcept {
  if (!isOurs(Size, __builtin_return_address(0)) ||
      !std::has_single_bit(Alignment) || Alignment < sizeof(void *))
    return LOOPLIFT_REAL(posix_memalign)(Into, Alignment, Size);
  void *Block = allocate(Size, Alignment, [=] {
    return LOOPLIFT_REAL(memalign)(Alignment, Size);
  });
  *Into = Block ? Block : *Into;
  return Block ? 0 : ENOMEM;
}

static void ownFree(void *Block) noexcept {
  if (Block && listsAllocations())
    unlistAllocation(Block);
  if (pagedSize(Block) > 0)
    Pager::get().release(Block);
  else if (const auto Real = lookUp<std::free>("free"))
    Real(Block);
}
[[gnu::weak, gnu::alias("ownFree")]] void free(void *Block) noexcept;

[[gnu::weak]] void *realloc(void *Old, size_t Size) noexcept {
  const size_t Paged = pagedSize(Old);
  const bool IsOurs = isOurs(Size, __builtin_return_address(0));
  // One that has grown by steps stays whole, as it may well grow again.
  if (Paged == 0 && Old && listsAllocations())
    unlistAllocation(Old);
  if (Paged == 0 && !IsOurs)
    return LOOPLIFT_REAL(realloc)(Old, Size);
  if (Paged == 0)
    return allocate(Size, Old ? SIZE_MAX : 1,
                    [=] { return LOOPLIFT_REAL(realloc)(Old, Size); });
  if (Size <= Paged && 2 * Size > Paged)
    return allocate(Size, SIZE_MAX, [=] { return Old; });
  void *New = allocate(Size, Size > Paged ? SIZE_MAX : 1,
                       [=] { return LOOPLIFT_REAL(malloc)(Size); });
  if (New) {
    std::memcpy(New, Old, std::min(Paged, Size));
    ownFree(Old);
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
