#ifndef LOOPLIFT_MIRROR_FITS
#define LOOPLIFT_MIRROR_FITS(s) 1
#endif
/* The host has copied an array, perhaps a stale one. If that is mapped, the device copies it too,
   or else the host copies it again. */
__attribute__((unused)) static void looplift_mirror(const void *to, const void *from, long length, __SIZE_TYPE__ size, int kind) {
  looplift_keeper *k = looplift_kept3;
  const looplift_span target = {to, 0, length, (long)size, 1}, source = {from, 0, length, (long)size, 0};
  const looplift_need needs[] = {{&source, &source, kind}, {&target, &target, kind | LOOPLIFT_OVERWRITE}, {0, 0, 0}};
  const long i = k ? looplift_find(k, looplift_begin(source)) : 0;
  const int is_mapped = k && i < k->blocks && looplift_meet(k->block[i].all, looplift_range_of(&source));
  if (!k || to == from) return;
  if (length > 1 && is_mapped && LOOPLIFT_MIRROR_FITS(target) && looplift_keep(needs)) {
    looplift_set_twins(looplift_range_of(&target), (const char *)to);
    looplift_copy_on_device((char *)looplift_begin(target), (char *)looplift_begin(source), length * (long)size);
    looplift_launched();
  } else {
    looplift_borrow(from, 0, length, size, LOOPLIFT_READ);
    if (is_mapped) __builtin_memcpy((char *)looplift_begin(target), from, length * size);
    looplift_borrow(to, 0, length, size, LOOPLIFT_OVERWRITE);
  }
}
