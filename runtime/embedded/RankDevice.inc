/* Added by looplift. The ranks on a node take its devices in turn, unless the user has chosen one. */
#ifdef _OPENMP
extern const char *looplift_variable(const char *) __asm__("getenv");
extern int looplift_device_count(void) __asm__("omp_get_num_devices");
extern void looplift_set_device(int) __asm__("omp_set_default_device");
__attribute__((constructor)) static void looplift_take_device(void) {
  static const char *const names[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MPI_LOCALRANKID", "MV2_COMM_WORLD_LOCAL_RANK",
                                      "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
  const char *digit = 0;
  int i, rank = 0;
  for (i = 0; !digit && i < 5; i++) digit = looplift_variable(names[i]);
  for (; digit && *digit >= '0' && *digit <= '9' && rank < 1000000; digit++) rank = 10 * rank + (*digit - '0');
  if (rank > 0 && !looplift_variable("OMP_DEFAULT_DEVICE") && !looplift_variable("LOOPLIFT_DEVICE") &&
      looplift_device_count() > 1)
    looplift_set_device(rank % looplift_device_count());
}
#endif
