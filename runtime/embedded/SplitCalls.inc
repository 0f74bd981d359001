#undef looplift_kept2
#define looplift_kept2 looplift_kept_by_ranks2
#include "../interface/Split.inc"
