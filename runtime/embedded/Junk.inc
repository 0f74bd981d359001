/* What kernels have left in a scratch array is not needed. */
__attribute__((unused)) static void looplift_discard_scratch(const char *name, const char *file, int line, const void *array) {
  const looplift_keeper *k = looplift_kept3;
  long i;
  for (i = 0; k && i < k->blocks; i++)
    if (k->block[i].array == array)
      looplift_end_scratch(name, file, line, (const void *)k->block[i].stale.begin,
                           (long)(k->block[i].stale.end - k->block[i].stale.begin));
  looplift_discard(array);
}
