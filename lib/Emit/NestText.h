// The helpers of translations whose nests are written anew.
#ifndef LOOPLIFT_LIB_EMIT_NESTTEXT_H
#define LOOPLIFT_LIB_EMIT_NESTTEXT_H

namespace looplift {

inline constexpr const char *ExtremesText =
    R"(/* Added by looplift: the bounds of tiles. */
__attribute__((unused)) static long looplift_min(long a, long b) { return a < b ? a : b; }
__attribute__((unused)) static long looplift_max(long a, long b) { return a > b ? a : b; }
__attribute__((unused)) static long looplift_pieces(long length, long each) {
  return length > 0 ? (length - 1) / each + 1 : 0;
}
)";

inline constexpr const char *ThreadsText = R"(#ifdef _OPENMP
extern int looplift_threads(void) __asm__("omp_get_max_threads");
#else
__attribute__((unused)) static int looplift_threads(void) { return 1; }
#endif
/* A multiple of `unit`, up to `most`, that cuts `length` into as many pieces for each thread. */
__attribute__((unused)) static long looplift_fair(long length, long unit, long most) {
  const long threads = looplift_threads(), rounds = looplift_pieces(length, most * threads);
  return rounds ? looplift_pieces(length, rounds * threads * unit) * unit : unit;
}
)";

inline constexpr const char *PanelsText =
    R"(/* Added by looplift. The panels of a product are too large for a thread's stack. */
#ifdef _OPENMP
#pragma omp declare target
extern void *looplift_thread_allocate(__SIZE_TYPE__, __UINTPTR_TYPE__) __asm__("omp_alloc");
extern void looplift_thread_free(void *, __UINTPTR_TYPE__) __asm__("omp_free");
#pragma omp end declare target
#define looplift_take(size) (char *)looplift_thread_allocate(size + 64, 1)
#define looplift_give(block) looplift_thread_free(block, 1)
#else
#define looplift_take(size) (char *)__builtin_malloc(size + 64)
#define looplift_give(block) __builtin_free(block)
#endif
#define LOOPLIFT_AT_LINE(block) __builtin_assume_aligned(block ? block + -(__UINTPTR_TYPE__)block % 64 : (__builtin_trap(), block), 64)
)";

inline constexpr const char *VectorsText = R"(#if defined(LOOPLIFT_VECTOR_BYTES)
#elif defined(__AVX512F__)
#define LOOPLIFT_VECTOR_BYTES 64
#elif defined(__AVX__)
#define LOOPLIFT_VECTOR_BYTES 32
#else
#define LOOPLIFT_VECTOR_BYTES 16
#endif
)";

inline constexpr const char *AlignedText =
    R"(/* Added by looplift: the first place in a long row whose vectors are aligned, or else its end. */
#ifndef LOOPLIFT_ALIGNED_ROW
#define LOOPLIFT_ALIGNED_ROW {0}
#endif
#define LOOPLIFT_ALIGNED(element, first, end) \
  looplift_aligned((__UINTPTR_TYPE__)&element, sizeof element, first, end)
static long looplift_aligned(__UINTPTR_TYPE__ address, __SIZE_TYPE__ size, long first, long end) {{
  const long lead = (long)(-address % LOOPLIFT_VECTOR_BYTES / size);
  return lead == 0 || end - first < LOOPLIFT_ALIGNED_ROW ? end : looplift_min(first + lead, end);
}
)";

inline constexpr const char *BoxesText =
    R"(/* Added by looplift: cuts a nest into boxes that a 32-bit counter can number. Most are one box. */
#ifndef LOOPLIFT_LAUNCH_POINTS
#define LOOPLIFT_LAUNCH_POINTS (1L << 30)
#endif
/* Threads take several planes each only if that leaves this many threads. */
#ifndef LOOPLIFT_BUSY_THREADS
#define LOOPLIFT_BUSY_THREADS (1L << 20)
#endif
typedef struct { int rank, threads_each, items; long count[12], first[12], length[12]; } looplift_box;
__attribute__((unused)) static int looplift_next_box(looplift_box *b) {
  long room = looplift_max(LOOPLIFT_LAUNCH_POINTS / b->threads_each, 1);
  int d = b->rank - 1;
  for (; b->items && d >= 0 && (b->first[d] += b->length[d]) >= b->count[d]; --d) b->first[d] = 0;
  if (d < 0) return 0;
  for (b->items = 1, d = b->rank - 1; d >= 0; --d) {
    if (b->count[d] <= 0) return 0;
    b->length[d] = looplift_min(room, b->count[d] - b->first[d]);
    b->items *= (int)b->length[d];
    room = looplift_max(room / b->count[d], 1);
  }
  return 1;
}
)";

inline constexpr const char *TeamNumbersText = R"(#ifdef _OPENMP
extern int looplift_team(void) __asm__("omp_get_team_num");
extern int looplift_all_teams(void) __asm__("omp_get_num_teams");
#else
#define looplift_team() 0
#define looplift_all_teams() 1
#endif
/* One array for each team. Clang miscompiles a GPU's plain local beside variable-length arrays. */
#if defined(__clang__) && (defined(__NVPTX__) || defined(__AMDGCN__))
#define LOOPLIFT_SHARED_MEMORY static __attribute__((address_space(3), loader_uninitialized))
#endif
)";

inline constexpr const char *CachedText =
    R"(/* Added by looplift: a read through the GPU's read-only cache. */
#if defined(__NVPTX__) && defined(__clang__)
#define LOOPLIFT_CACHED32(x) __nvvm_ldg_f(&(x))
#define LOOPLIFT_CACHED64(x) __nvvm_ldg_d(&(x))
#else
#define LOOPLIFT_CACHED32(x) (x)
#define LOOPLIFT_CACHED64(x) (x)
#endif
)";

} // namespace looplift

#endif
