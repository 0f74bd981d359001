/* Added by looplift. Whether a launch is worth its cost. Costs count in accesses to an array on the host. */
#ifdef _OPENMP
extern int looplift_devices(void) __asm__("omp_get_num_devices");
#else
__attribute__((unused)) static int looplift_devices(void) { return 0; }
#endif
/* One thread gains nothing, and without a device nothing is copied. */
__attribute__((unused)) static int looplift_gains(double accesses, double launches, double bytes) {
  const double left = accesses - launches * LOOPLIFT_LAUNCH_COST;
  return LOOPLIFT_LAUNCH_COST <= 0 ||
         (left >= 0 && looplift_threads() > 1 && (left >= bytes * LOOPLIFT_BYTE_COST || looplift_devices() == 0));
}
