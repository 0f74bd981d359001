/* Added by looplift: the calls of its runtime that --instrument makes. */
/* The runtime has no OpenMP directives of its own. This runs the one that `how` stands for. */
typedef void looplift_directive(int how, char *bytes, long size);
#ifdef __cplusplus
extern "C" {
#endif
/* Takes the place of one item of a data directive. With no name or no file, it has the last ones given. */
void looplift_data(const char *name, const char *file, int line, looplift_directive *run, int how,
                   const volatile void *begin, long size);
void looplift_label(const char *name, const volatile void *begin, long size);
void looplift_locate_at(const char *file, int line);
/* These go around a launch, and around a directive that the translation has to run itself. */
void looplift_begin_kernel(const char *name, const char *file, int line, looplift_directive *run, int reduces,
                           double bytes);
void looplift_end_kernel(void);
void looplift_begin_copy(const char *name, const char *file, int line, looplift_directive *run, int how,
                         const volatile void *begin, long size);
void looplift_end_copy(void);
/* These go around the serial code that runs because a guard has failed. */
void *looplift_begin_fallback(const char *name, const char *file, int line, const char *reason);
void looplift_end_fallback(void *const *begun);
/* A region has ended, and with it the contents of a scratch array. */
void looplift_end_scratch(const char *name, const char *file, int line, const volatile void *begin, long size);
/* Gives the device back the blocks that the runtime holds for reuse. */
void looplift_empty_caches(void);
#define LOOPLIFT_HAS_CACHE
#ifdef __cplusplus
}
#endif
