/* Once there is data on the device, even a small kernel costs less than fetching it. */
__attribute__((unused)) static int looplift_kept_gains(double accesses, double launches, double bytes) {
  const looplift_keeper *k = looplift_kept3;
  return k && (k->blocks > 0 || k->repeats <= 0 || looplift_gains(accesses * k->repeats, launches * k->repeats, bytes));
}
