#undef looplift_kept3
#define looplift_kept3 looplift_kept_by_ranks3
#define LOOPLIFT_IS_PAGED(address) looplift_split_is_paged((const void *)(address))
#include "../interface/Split.inc"
