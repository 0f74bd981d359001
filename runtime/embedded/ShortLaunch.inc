/* Added by looplift: with fewer accesses to arrays than this, a launch takes longer than its serial loop. */
#ifndef LOOPLIFT_SHORT_LAUNCH
#define LOOPLIFT_SHORT_LAUNCH 20000
#endif
