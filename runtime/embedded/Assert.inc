#if defined(__clang__) && defined(__AMDGCN__) /* Added by looplift: LLVM's own needs a C library to print with. */
#pragma omp declare target
__attribute__((weak, used)) void looplift_assert_fail(const char *, const char *, unsigned, const char *) __asm__("__assert_fail");
void looplift_assert_fail(const char *test, const char *file, unsigned line, const char *function) {
  (void)test, (void)file, (void)line, (void)function;
  __builtin_trap();
}
#pragma omp end declare target
#endif
