/* Added by looplift: a pointer, some bytes further on. */
#define LOOPLIFT_MOVED(pointer, bytes) ((__typeof__(pointer))((const char *)(pointer) + (bytes)))
