/* Added by looplift: what its helpers ask of OpenMP, under names that need no header. */
__attribute__((unused)) static char *looplift_on_device(const char *address) {
  char *pointer = (char *)(__UINTPTR_TYPE__)address, *found = pointer;
  #pragma omp target data use_device_ptr(pointer)
  found = pointer;
  return found ? found : pointer; /* Under unified shared memory nothing is mapped. */
}
#ifdef _OPENMP
extern int looplift_gpus(void) __asm__("omp_get_num_devices");
extern int looplift_gpu(void) __asm__("omp_get_default_device");
extern int looplift_host(void) __asm__("omp_get_initial_device");
/* LLVM's runtime lacks this in a build without devices. */
__attribute__((weak)) int looplift_memcpy(void *, const void *, __SIZE_TYPE__, __SIZE_TYPE__, __SIZE_TYPE__, int, int)
    __asm__("omp_target_memcpy");
__attribute__((unused)) static int looplift_has_device(void) { return looplift_memcpy && looplift_gpus() > 0; }
__attribute__((unused)) static int looplift_has_own_memory(void) {
  static __thread int asked_of = -1, answer;
  if (asked_of != looplift_gpu()) {
    char byte = 0, *pointer = &byte, *found = pointer;
    asked_of = looplift_gpu();
    if (looplift_has_device()) {
      #pragma omp target data map(alloc: pointer[0:1]) use_device_ptr(pointer)
      found = pointer;
    }
    answer = found && found != &byte;
  }
  return answer;
}
#else
#define looplift_gpu() 0
#define looplift_has_own_memory() 0
#endif
