/* Has a translation take the sizes of its chains from the environment. */
#ifdef __cplusplus
extern "C"
#endif
    long
    bytes_named(const char *variable);

#define LOOPLIFT_CHAIN_BYTES bytes_named("CHAIN")
#define LOOPLIFT_TILE_BYTES bytes_named("TILE")
#define LOOPLIFT_STRIP_BYTES bytes_named("STRIP")
#define LOOPLIFT_ALIGNED_ROW 6
