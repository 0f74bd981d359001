/* Added by looplift: what lets its runtime try the variants of a kernel. */
typedef struct {
  /* Variant 0 is the default, and -1 the serial loop. The others are given positive sizes. */
  int variant, teams, threads;
  long knob[8];
  void *state;
} looplift_trial;
/* The runtime has no device code of its own. */
typedef struct {
  void *(*locate)(const void *address);
  void (*fill)(long *to, long count);
  void (*copy)(long *to, const long *from, long count);
} looplift_device;
/* The elements [first, first + length) of an array. `real` is the size of the floating-point numbers
   in them: 0 if there are none, and negated if other data may lie between them. A launch goes over
   them `passes` times, or, unless it is 0, touches `per_point` numbers an iteration if that is less.
   `mapped` is 2 if the host may lack some of them, so that they are restored but not compared. */
typedef struct {
  const char *name;
  const void *array;
  long first, length, size;
  int real, written, mapped, passes, per_point;
} looplift_memory;
#ifdef __cplusplus
extern "C" {
#endif
/* Returns whether the runtime needs to be told of the kernel's memory. */
int looplift_trial_begin(looplift_trial *trial, const looplift_device *device, const char *kernel,
                         const long *lengths);
void looplift_trial_add(looplift_trial *trial, const looplift_memory *memory);
/* Returns whether to run the kernel, or to run it again, as `trial` then says. */
int looplift_trial_next(looplift_trial *trial);
#ifdef __cplusplus
}
#endif
