/* Added by looplift. Whether a launch is worth its cost. Costs count in accesses to an array on the host. */
__attribute__((unused)) static int looplift_gains(double accesses, double launches, double bytes) {
  return accesses >= launches * LOOPLIFT_LAUNCH_COST + bytes * LOOPLIFT_BYTE_COST;
}
