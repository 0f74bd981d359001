/* Added by looplift: kernels with no OpenMP runtime under them, which are an extension of Clang's. They are
   right only on a GPU. */
#if defined(__clang__) && defined(_OPENMP) && !defined(__INTEL_LLVM_COMPILER) && !defined(LOOPLIFT_NO_BARE_KERNELS)
#if __clang_major__ >= 19
#define LOOPLIFT_HAS_BARE_KERNELS
#endif
#endif
#ifdef LOOPLIFT_HAS_BARE_KERNELS
#if defined(__NVPTX__)
#define LOOPLIFT_THREAD __nvvm_read_ptx_sreg_tid_x()
#define LOOPLIFT_THREADS __nvvm_read_ptx_sreg_ntid_x()
#define LOOPLIFT_TEAM (unsigned)__nvvm_read_ptx_sreg_ctaid_x()
#define LOOPLIFT_TEAMS (unsigned)__nvvm_read_ptx_sreg_nctaid_x()
#define LOOPLIFT_BARRIER __syncthreads()
#elif defined(__AMDGCN__)
#define LOOPLIFT_THREAD (int)__builtin_amdgcn_workitem_id_x()
#define LOOPLIFT_THREADS (int)__builtin_amdgcn_workgroup_size_x()
#define LOOPLIFT_TEAM __builtin_amdgcn_workgroup_id_x()
#define LOOPLIFT_TEAMS (__builtin_amdgcn_grid_size_x() / __builtin_amdgcn_workgroup_size_x())
#define LOOPLIFT_BARRIER \
  (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "workgroup"), __builtin_amdgcn_s_barrier(), \
   __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "workgroup"))
#endif
#ifdef LOOPLIFT_THREAD
#define LOOPLIFT_ON_GPU 1
#define LOOPLIFT_OF_TEAM static __attribute__((address_space(3), loader_uninitialized))
#define LOOPLIFT_PARTS(type) ((__attribute__((address_space(3))) type *)looplift_parts)
#else
#define LOOPLIFT_ON_GPU 0
#define LOOPLIFT_OF_TEAM
#define LOOPLIFT_PARTS(type) ((type *)looplift_parts)
#define LOOPLIFT_THREAD 0
#define LOOPLIFT_THREADS 0
#define LOOPLIFT_TEAM 0U
#define LOOPLIFT_TEAMS 1U
#define LOOPLIFT_BARRIER (void)0
#endif
/* Adds the values of all threads of a team to a sum. */
#define LOOPLIFT_ADD_UP(type, threads, value, sum) \
  do { \
    LOOPLIFT_BARRIER; \
    LOOPLIFT_PARTS(type)[looplift_thread] = value; \
    for (int looplift_half = (threads) / 2; looplift_half > 0; looplift_half /= 2) { \
      LOOPLIFT_BARRIER; \
      if (looplift_thread < looplift_half) \
        LOOPLIFT_PARTS(type)[looplift_thread] += LOOPLIFT_PARTS(type)[looplift_thread + looplift_half]; \
    } \
    if (looplift_thread == 0) __atomic_fetch_add(&(sum), LOOPLIFT_PARTS(type)[0], __ATOMIC_RELAXED); \
  } while (0)
/* How many threads such a kernel can have in a team: none unless the device is a GPU. */
__attribute__((unused)) static int looplift_bare_threads(void) {
  static __thread int asked_of = -1, answer;
  if (asked_of != looplift_gpu()) {
    int threads = 0;
    asked_of = looplift_gpu();
    if (looplift_has_own_memory()) {
      #pragma omp target teams ompx_bare num_teams(1) thread_limit(1024) map(tofrom: threads)
      if (LOOPLIFT_ON_GPU && LOOPLIFT_THREAD == 0) threads = LOOPLIFT_THREADS;
    }
    answer = threads;
  }
  return answer;
}
#endif
