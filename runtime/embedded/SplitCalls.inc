#undef looplift_kept3
#define looplift_kept3 looplift_kept_by_ranks3
#include "../interface/Split.inc"
