/* Makes LLVM's CPU offload device as strict as a GPU.
 *
 * That device copies mapped data, but its kernels can still reach every host
 * address, so a missing or short mapping goes unnoticed. Device code built with
 * -fsanitize=kernel-address in its callback form (the flags are in
 * KernelCheck.cpp) calls this library on every access. A kernel may touch only
 * device allocations, its own stack frames and the device image; anything else
 * exits with status 86.
 *
 * Needs LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD=0, so that each device block is
 * one malloc.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void *__libc_malloc(size_t);
void __libc_free(void *);

typedef struct {
  uintptr_t begin, end;
} Range;
enum { MAX_BLOCKS = 1 << 16, MAX_THREADS = 1024, RECENT = 16 };
#define THREAD_LOCAL static __thread __attribute__((tls_model("initial-exec")))

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Range runtime_code[2], blocks[MAX_BLOCKS], stacks[MAX_THREADS];
static int block_count, stack_count;
static atomic_uint epoch = 1; /* Advances when a range stops being valid. */

THREAD_LOCAL Range recent[RECENT], *own_stack;
THREAD_LOCAL unsigned recent_epoch, recent_next;

/* What 'looplift check' may put in. The judge sees an access first. It returns
 * 0 to leave it to this file, 1 to allow it, and 2 to allow, until the next
 * launch, all of the range that it has widened it to. */
typedef int Judge(Range *access, int writes);
typedef void Verdict(int writes);
static Judge *judge;
static Verdict *on_unmapped;

void looplift_strict_consult(Judge *first, Verdict *last) {
  judge = first;
  on_unmapped = last;
}

static bool holds(Range r, uintptr_t at, size_t size) {
  return r.begin <= at && at + size <= r.end;
}

static Range extent(const struct dl_phdr_info *object) {
  Range r = {UINTPTR_MAX, 0};
  for (int i = 0; i < object->dlpi_phnum; i++) {
    const ElfW(Phdr) *p = &object->dlpi_phdr[i];
    uintptr_t begin = object->dlpi_addr + p->p_vaddr, end = begin + p->p_memsz;
    if (p->p_type == PT_LOAD)
      r = (Range){begin < r.begin ? begin : r.begin, end > r.end ? end : r.end};
  }
  return r;
}

static int note_runtime(struct dl_phdr_info *object, size_t size,
                        void *unused) {
  (void)size, (void)unused;
  if (strstr(object->dlpi_name, "/libomptarget.so"))
    runtime_code[0] = extent(object);
  if (strstr(object->dlpi_name, "/libomp.so"))
    runtime_code[1] = extent(object);
  return 0;
}

__attribute__((constructor)) static void start(void) {
  dl_iterate_phdr(note_runtime, NULL);
}

void *malloc(size_t size) {
  void *p = __libc_malloc(size);
  uintptr_t caller = (uintptr_t)__builtin_return_address(0);
  if (p && (holds(runtime_code[0], caller, 1) ||
            holds(runtime_code[1], caller, 1))) {
    pthread_mutex_lock(&lock);
    if (block_count == MAX_BLOCKS)
      dprintf(2, "error: strict device: too many blocks\n"), _exit(87);
    blocks[block_count++] = (Range){(uintptr_t)p, (uintptr_t)p + size};
    pthread_mutex_unlock(&lock);
  }
  return p;
}

void free(void *p) {
  pthread_mutex_lock(&lock);
  for (int i = block_count - 1; p && i >= 0; i--)
    if (blocks[i].begin == (uintptr_t)p) {
      blocks[i] = blocks[--block_count];
      epoch++;
      break;
    }
  pthread_mutex_unlock(&lock);
  __libc_free(p);
}

static void note_own_stack(void) {
  if (own_stack)
    return;
  pthread_attr_t attributes;
  void *begin;
  size_t size;
  pthread_getattr_np(pthread_self(), &attributes);
  pthread_attr_getstack(&attributes, &begin, &size);
  pthread_attr_destroy(&attributes);
  pthread_mutex_lock(&lock);
  own_stack = &stacks[stack_count++ % MAX_THREADS];
  *own_stack = (Range){(uintptr_t)begin, (uintptr_t)begin + size};
  pthread_mutex_unlock(&lock);
}

/* Frames above the launch belong to the host. */
int __tgt_target_kernel(void *where, int64_t device, int32_t teams,
                        int32_t threads, void *entry, void *args) {
  typedef int Launch(void *, int64_t, int32_t, int32_t, void *, void *);
  note_own_stack();
  own_stack->end = (uintptr_t)__builtin_frame_address(0);
  epoch++;
  return ((Launch *)dlsym(RTLD_NEXT, "__tgt_target_kernel"))(
      where, device, teams, threads, entry, args);
}

/* A GPU-sized launch would get one thread a team here, which hides races within
 * a team. */
void __kmpc_push_num_teams(void *where, int32_t thread, int32_t teams,
                           int32_t threads) {
  typedef void Push(void *, int32_t, int32_t, int32_t);
  ((Push *)dlsym(RTLD_NEXT, "__kmpc_push_num_teams"))(
      where, thread, teams > 2 ? 2 : teams, threads > 3 ? 3 : threads);
}

/* The device image is a shared object; the host program is the one object
 * without a name. */
static int find_image(struct dl_phdr_info *object, size_t size, void *wanted) {
  (void)size;
  Range *r = wanted, whole = extent(object);
  if (!object->dlpi_name[0] || !holds(whole, r->begin, r->end - r->begin))
    return 0;
  *r = whole;
  return 1;
}

static bool find(const Range *ranges, int count, Range *wanted) {
  for (int i = count - 1; i >= 0; i--)
    if (holds(ranges[i], wanted->begin, wanted->end - wanted->begin))
      return *wanted = ranges[i], true;
  return false;
}

static void check(uintptr_t at, size_t size, const char *verb) {
  if (!size)
    return;
  if (recent_epoch != epoch)
    memset(recent, 0, sizeof recent), recent_epoch = epoch;
  for (int i = 0; i < RECENT; i++)
    if (holds(recent[i], at, size))
      return;
  note_own_stack();
  Range r = {at, at + size};
  const int ruling = judge ? judge(&r, *verb == 'w') : 0;
  if (ruling == 1)
    return;
  pthread_mutex_lock(&lock);
  bool found = ruling == 2 || find(stacks, stack_count, &r) ||
               find(blocks, block_count, &r);
  pthread_mutex_unlock(&lock);
  if (!found && !dl_iterate_phdr(find_image, &r)) {
    if (on_unmapped)
      on_unmapped(*verb == 'w');
    dprintf(
        2,
        "error: UNMAPPED ACCESS: a kernel %s %zu bytes outside device memory\n",
        verb, size);
    _exit(86);
  }
  recent[recent_next++ % RECENT] = r;
}

#define HOOKS(N)                                                               \
  void __asan_load##N##_noabort(uintptr_t at) { check(at, N, "reads"); }       \
  void __asan_store##N##_noabort(uintptr_t at) { check(at, N, "writes"); }
HOOKS(1);
HOOKS(2);
HOOKS(4);
HOOKS(8);
HOOKS(16);
void __asan_loadN_noabort(uintptr_t at, size_t size) {
  check(at, size, "reads");
}
void __asan_storeN_noabort(uintptr_t at, size_t size) {
  check(at, size, "writes");
}
void __asan_handle_no_return(void) {}

void *__asan_memset(void *to, int byte, size_t size) {
  check((uintptr_t)to, size, "writes");
  return memset(to, byte, size);
}

void *__asan_memmove(void *to, const void *from, size_t size) {
  check((uintptr_t)from, size, "reads"), check((uintptr_t)to, size, "writes");
  return memmove(to, from, size);
}

void *__asan_memcpy(void *to, const void *from, size_t size) {
  return __asan_memmove(to, from, size);
}
