/* If one kernel's data does not fit, the rest of the region stays on the host: taking turns would copy
   every array in every step. */
__attribute__((unused)) static int looplift_stays_on_device(int fits) {
  looplift_kept3->lacks_room |= !fits;
  return fits;
}
#define LOOPLIFT_KEEPS(fits) \
  (looplift_kept3 && !looplift_kept3->lacks_room && looplift_take_all_memory() && looplift_stays_on_device(fits))
#undef LOOPLIFT_MIRROR_FITS
#define LOOPLIFT_MIRROR_FITS(s) \
  LOOPLIFT_KEEPS(looplift_has_room(looplift_to_allocate(looplift_begin(s), looplift_end(s)), __FILE__, __LINE__))
