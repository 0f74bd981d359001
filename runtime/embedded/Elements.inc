/* Added by looplift. How many elements there is room for in a block from malloc(). */
extern __SIZE_TYPE__ looplift_usable(const volatile void *) __asm__("malloc_usable_size");
#define LOOPLIFT_ELEMENTS(block) ((long)(looplift_usable(block) / sizeof *(block)))
