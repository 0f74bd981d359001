#ifdef _OPENMP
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
