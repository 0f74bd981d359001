#include "Helpers.h"
#include "AdoptionText.h"
#include "BlockText.h"
#include "CareText.h"
#include "Directives.h"
#include "GpuText.h"
#include "KeeperText.h"
#include "MessageText.h"
#include "NestText.h"
#include "ProbeText.h"
#include "SplitText.h"
#include "TrialText.h"
#include "looplift/Schedule/KernelPlan.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

constexpr const char *SpanText =
    R"(/* Added by looplift. A span is array[first:length], with elements of `size` bytes. */
typedef struct {
  const void *array;
  long first, length, size;
  int written;
} looplift_span;
)";

constexpr const char *AddressText =
    R"(static __UINTPTR_TYPE__ looplift_begin(looplift_span s) {
  return (__UINTPTR_TYPE__)s.array + (__UINTPTR_TYPE__)(s.first * s.size);
}
static __UINTPTR_TYPE__ looplift_end(looplift_span s) {
  return looplift_begin(s) + (__UINTPTR_TYPE__)(s.length * s.size);
}
)";

constexpr const char *ApartText =
    R"(static int looplift_apart(looplift_span a, looplift_span b) {
  return a.length <= 0 || b.length <= 0 || looplift_end(a) <= looplift_begin(b) ||
         looplift_end(b) <= looplift_begin(a);
}
)";

constexpr const char *CoverText =
    R"(/* Widens a span to hold [first, last] as well. */
static void looplift_cover(looplift_span *s, long first, long last) {
  if (s->length > 0 && s->first + s->length - 1 > last) last = s->first + s->length - 1;
  if (s->length > 0 && s->first < first) first = s->first;
  s->first = first;
  s->length = last - first + 1;
}
)";

constexpr const char *JoinText =
    R"(/* OpenMP maps overlapping sections only inside a larger one, so this maps, or unmaps, the
   union of each group of spans that overlap. Spans that are apart are left alone. */
static void looplift_join(const looplift_span *const *spans, int entering, int copies) {
  int i, j;
  for (i = 0; spans[i]; i++) {
    __UINTPTR_TYPE__ begin = looplift_begin(*spans[i]), end = looplift_end(*spans[i]);
    int shared = 0, written = spans[i]->written;
    for (j = 0; begin < end && spans[j]; j++) {
      const __UINTPTR_TYPE__ low = looplift_begin(*spans[j]), high = looplift_end(*spans[j]);
      if (j == i || low == high || high <= begin || end <= low) continue;
      shared = j > i;
      if (!shared) break; /* The group's first member has seen to it. */
      written |= spans[j]->written;
      if (low < begin || high > end) {
        begin = low < begin ? low : begin;
        end = high > end ? high : end;
        j = -1;
      }
    }
    if (shared) {
      char *bytes = (char *)begin;
      (void)bytes;
      #pragma omp target enter data if(entering && copies) map(to: bytes[0:end - begin])
      #pragma omp target enter data if(entering && !copies) map(alloc: bytes[0:end - begin])
      #pragma omp target exit data if(!entering && written && copies) map(from: bytes[0:end - begin])
      #pragma omp target exit data if(!entering && !(written && copies)) map(release: bytes[0:end - begin])
    }
  }
}
)";

constexpr const char *BorrowText =
    R"(/* Copies as much of array[first:length] as is mapped, to the host or to the device. */
static void looplift_copy(const looplift_span *const *spans, const void *array, long first,
                          long length, long size, int to_device) {
  const __UINTPTR_TYPE__ low = (__UINTPTR_TYPE__)array + (__UINTPTR_TYPE__)(first * size);
  const __UINTPTR_TYPE__ high = low + (__UINTPTR_TYPE__)(length * size);
  for (; *spans; spans++) {
    const __UINTPTR_TYPE__ begin = looplift_begin(**spans) > low ? looplift_begin(**spans) : low;
    const __UINTPTR_TYPE__ end = looplift_end(**spans) < high ? looplift_end(**spans) : high;
    char *bytes = (char *)begin;
    (void)bytes;
    if (begin >= end) continue;
    #pragma omp target update if(to_device) to(bytes[0:end - begin])
    #pragma omp target update if(!to_device) from(bytes[0:end - begin])
  }
}
)";

constexpr const char *FollowText =
    R"(static const char *looplift_follow(const char *slot) {
  const char *pointer;
  __builtin_memcpy(&pointer, slot, sizeof pointer);
  return pointer;
}
)";

constexpr const char *RowsText =
    R"(/* The rows that tables of pointers lead to. Each has the address of its pointer, and of the pointer
   to its end if there is one. A span with neither is mapped elsewhere. */
typedef struct { char *begin, *end, *reach; const char *pointer, *slot, *end_slot; int written; } looplift_row;
typedef struct { looplift_row *row; long count, room; int care; } looplift_rows;
__attribute__((unused)) static long looplift_length(looplift_span s, const char *slot, int is_end) {
  return is_end ? (looplift_follow(slot) - (const char *)s.array) / s.size : (long)looplift_follow(slot);
}
static void looplift_add_row(looplift_rows *r, looplift_span s, const char *slot, const char *end_slot) {
  looplift_row *next;
  if (r->room < 0 || s.length <= 0 || !s.array) return;
  if (r->count == r->room) {
    r->room = 2 * r->room + 64;
    next = (looplift_row *)__builtin_realloc(r->row, (__SIZE_TYPE__)r->room * sizeof *next);
    if (!next) { r->room = -1; return; }
    r->row = next;
  }
  next = &r->row[r->count++];
  next->begin = (char *)looplift_begin(s), next->end = (char *)looplift_end(s);
  next->pointer = (const char *)s.array, next->slot = slot, next->end_slot = end_slot, next->written = s.written;
}
static void looplift_sort_rows(looplift_rows *r, int by_slot) {
  long gap, i, j;
  for (gap = r->count / 2; gap > 0; gap = gap == 2 ? 1 : gap * 5 / 11)
    for (i = gap; i < r->count; i++) {
      const looplift_row moved = r->row[i];
      for (j = i; j >= gap && (by_slot ? r->row[j - gap].slot > moved.slot : r->row[j - gap].begin > moved.begin); j -= gap)
        r->row[j] = r->row[j - gap];
      r->row[j] = moved;
    }
}
/* Sorts the rows, and returns whether they overlap only where they are only read. */
static int looplift_rows_apart(looplift_rows *r) {
  char *reach = 0, *any_row = 0, *written_row = 0, *other = 0;
  long i;
  int apart = r->room > 0;
  /* One pointer leads to one place, so its row must be in one piece under all the names of a table. */
  looplift_sort_rows(r, 1);
  for (i = 1; i < r->count; i++)
    if (r->row[i].slot && r->row[i].slot == r->row[i - 1].slot) {
      if (r->row[i - 1].begin < r->row[i].begin) r->row[i].begin = r->row[i - 1].begin;
      if (r->row[i - 1].end > r->row[i].end) r->row[i].end = r->row[i - 1].end;
    }
  looplift_sort_rows(r, 0);
  for (i = 0; apart && i < r->count; i++) {
    looplift_row *row = &r->row[i];
    apart = row->begin >= (!row->slot || row->written > 0 ? any_row : written_row) && (!row->slot || row->begin >= other);
    if (row->slot && row->end > any_row) any_row = row->end;
    if (row->slot && row->written > 0) written_row = row->end;
    if (!row->slot && row->end > other) other = row->end;
    row->reach = reach = row->end > reach ? row->end : reach;
  }
  if (!apart) __builtin_free(r->row);
  return apart;
}
/* The first of the sorted rows that reaches past an address. */
static long looplift_find_row(const looplift_rows *r, const char *address) {
  long low = 0, high = r->count;
  while (low < high) {
    const long middle = (low + high) / 2;
    if (r->row[middle].reach > address) high = middle;
    else low = middle + 1;
  }
  return low;
}
/* Makes the device's copies of the tables point to its copies of the rows. */
static void looplift_attach_rows(const looplift_rows *r) {
  char *where[1024], *what[1024];
  long i, n = 0;
  for (i = 0; i < r->count; i++) {
    const looplift_row *row = &r->row[i];
    const long table = row->slot ? looplift_find_row(r, row->slot) : r->count;
    char *device = table < r->count && r->row[table].begin <= row->slot ? looplift_on_device(row->begin) : row->begin;
    if (device != row->begin) {
      where[n] = looplift_on_device(row->slot), what[n++] = device + (row->pointer - row->begin);
      if (row->end_slot)
        where[n] = looplift_on_device(row->end_slot), what[n++] = device + (row->end - row->begin);
    }
    if (n > 1022 || (n > 0 && i == r->count - 1)) {
      long k;
      #pragma omp target teams distribute parallel for map(to: where[0:n], what[0:n])
      for (k = 0; k < n; k++) __builtin_memcpy(where[k], &what[k], sizeof *what);
      n = 0;
    }
  }
}
/* Rows that touch move as one. Finds their end, and returns the next row after them. */
static long looplift_join_rows(const looplift_rows *r, long i, char **end) {
  long j;
  *end = r->row[i].end;
  for (j = i + 1; r->row[i].slot && j < r->count && r->row[j].slot && r->row[j].begin <= *end &&
                  (r->row[j].written > 0) == (r->row[i].written > 0); j++)
    *end = r->row[j].end > *end ? r->row[j].end : *end;
  return j;
}
/* Maps the rows, or unmaps and forgets them. */
__attribute__((unused)) static void looplift_map_rows(const looplift_rows *r, int entering) {
  long i, j;
  for (i = 0; i < r->count; i = j) {
    char *bytes = r->row[i].begin, *end;
    const int written = r->row[i].written > 0;
    j = looplift_join_rows(r, i, &end);
    if (!r->row[i].slot) continue;
    (void)bytes;
    #pragma omp target enter data if(entering) map(to: bytes[0:end - bytes])
    #pragma omp target exit data if(!entering && written) map(from: bytes[0:end - bytes])
    #pragma omp target exit data if(!entering && !written) map(release: bytes[0:end - bytes])
  }
  if (entering) looplift_attach_rows(r);
  else __builtin_free(r->row);
}
)";

constexpr const char *BorrowRowsText =
    R"(/* Copies the part of the rows that some bytes overlap; with a negative size, all of them. */
static void looplift_copy_rows(const looplift_rows *r, const char *at, long size, int to_device) {
  long i;
  for (i = looplift_find_row(r, at); i < r->count && (size < 0 || r->row[i].begin < at + size); i++) {
    const looplift_row *row = &r->row[i];
    const char *bytes = size < 0 || row->begin > at ? row->begin : at;
    const char *end = size < 0 || row->end < at + size ? row->end : at + size;
    if (!row->slot || row->written < 0 || bytes >= end) continue;
    #pragma omp target update if(to_device) to(bytes[0:end - bytes])
    #pragma omp target update if(!to_device && row->written) from(bytes[0:end - bytes])
  }
}
)";

constexpr const char *PointText =
    R"(/* Sets a pointer in the device's copy of a global. On the host there is nothing to write. */
static void looplift_point(void *global, long offset, const void *to) {
  const void *old;
  __builtin_memcpy(&old, (char *)global + offset, sizeof old);
  if (old != to) __builtin_memcpy((char *)global + offset, &to, sizeof to);
}
)";

constexpr const char *MemberText =
    R"(/* Added by looplift. These reach a private member by its offset. */
extern "C++" {
template <long Size> struct looplift_bytes { char bytes[Size]; };
template <class Object> char *looplift_address(const Object &object, long offset) {
  return const_cast<char *>(reinterpret_cast<const char *>(__builtin_addressof(object))) + offset;
}
template <class Member, class Object> Member looplift_member(const Object &object, long offset) {
  Member value;
  __builtin_memcpy(static_cast<void *>(&value), looplift_address(object, offset), sizeof value);
  return value;
}
}
)";

constexpr const char *StandInText =
    R"(/* Added by looplift. Inside a kernel, this takes the place of an object of `Size` bytes. It is given
   the offset and the value of each member that the kernel reads, and optimises to nothing. */
extern "C++" {
template <long Size, long Used = Size> class looplift_stand_in {
  alignas(16) char bytes[Used];

public:
  looplift_stand_in() {}
  template <class Member, class... Others>
  looplift_stand_in(long offset, Member value, Others... others) : looplift_stand_in(others...) {
    __builtin_memcpy(bytes + offset, &value, sizeof value);
  }
  void *address() { return bytes; }
  template <class Object> operator Object &() {
    static_assert(sizeof(Object) == Size, "run looplift again for this class");
    return *static_cast<Object *>(address());
  }
};
struct looplift_pointer {
  void *address;
  template <class Object> operator Object *() const { return static_cast<Object *>(address); }
};
}
)";

constexpr const char *ZeroText =
    R"(/* Added by looplift. What each thread starts from when it sums the members of an object. */
extern "C++" template <class Object> Object looplift_zero() {
  Object zero;
  __builtin_memset(static_cast<void *>(&zero), 0, sizeof zero);
  return zero;
}
)";

constexpr const char *CaptureText =
    R"(/* Added by looplift. GCC crashes on a lambda in a kernel that captures nothing. */
#ifdef __clang__
#define LOOPLIFT_CAPTURE &
#else
#define LOOPLIFT_CAPTURE &, looplift_captured
#endif
)";

constexpr const char *UntrivialText =
    R"(#ifdef __clang__ /* Kernels use the bytes of mapped objects, and never copy or destroy them. */
#pragma clang diagnostic ignored "-Wopenmp-mapping"
#endif
)";

std::string markerName(const std::string &Symbol) {
  std::string Name = "looplift_keeps_" + Symbol;
  std::ranges::replace(Name, '.', '_');
  return Name;
}

static std::string guarded(llvm::StringRef Name, llvm::StringRef Text) {
  return llvm::formatv(
      "#ifndef LOOPLIFT_HAS_{0}\n#define LOOPLIFT_HAS_{0}\n{1}#endif\n", Name,
      Text);
}

std::string Helpers::text(bool Guarded) const {
  const std::string Blocks =
      llvm::formatv(TileBytesText, TileBytes).str() + BlocksText;
  const std::string Alignment = llvm::formatv(AlignedText, AlignedRow);
  const bool SharesCores = Costs && Costs->SharesCores;
  const std::string Gains =
      Costs ? llvm::formatv(PricesText, Costs->Launch, Costs->Byte).str() +
                  (SharesCores ? GainsOnCoresText : GainsText)
            : "";
  const bool HasTwins = Twins || Claims || Keeper;
  std::string Text;
  for (const auto &[IsUsed, Name, Definition] :
       {std::tuple<bool, const char *, const char *>{instruments(), "EVENTS",
                                                     InstrumentText},
        {checks(), "CHECKS", CheckText},
        {Span || HasTwins, "SPAN", SpanText},
        {Apart || Join || Borrow || Rows || HasTwins || Room, "ADDRESSES",
         AddressText},
        {HasTwins || Rows || Room || Values, "DEVICE", DeviceText},
        {HasTwins, "RANGES", RangesText},
        {HasTwins, "TWINS", TwinsText},
        {Claims || Keeper, "CLAIMS", ClaimsText},
        {See, "SEE", SeeText},
        {Clip, "CLIP", ClipText},
        {Apart, "APART", ApartText},
        {Cover, "COVER", CoverText},
        {Join, "JOIN", JoinText},
        {Borrow, "COPY", BorrowText},
        {Rows || Follow, "FOLLOW", FollowText},
        {Rows, "ROWS", RowsText},
        {TwinnedRows, "TWINNED_ROWS", TwinnedRowsText},
        {Room, "WARNINGS", WarningsText},
        {Room, "ROOM", RoomText},
        {RowsRoom, "ROWS_ROOM", RowsRoomText},
        {Splits && Keeper, "SPLIT_CALLS", SplitInterfaceText},
        {Keeper, "KEEPER", KeeperText},
        {Launch, "LAUNCH", LaunchText},
        {Recall, "INSPECTIONS", InspectionsText},
        {KeptRoom, "KEPT_ROOM", KeptRoomText},
        {Splits && Launch, "SPLIT", SplitText},
        {RankDevice, "RANK_DEVICE", RankDeviceText},
        {LaunchRows, "LAUNCH_ROWS", LaunchRowsText},
        {Mirror, "MIRROR", MirrorText},
        {Free, "FREE", FreeText},
        {Exit, "EXIT", ExitText},
        {Owner, "OWNER", OwnerText},
        {OwnerCxx, "AT_END", OwnerCxxText},
        {BorrowRows, "COPY_ROWS", BorrowRowsText},
        {Junk, "JUNK", JunkText},
        {CheckRows, "CHECK_ROWS", CheckRowsText},
        {Trial, "TRIAL", TrialText},
        {TrialRows, "TRIAL_ROWS", TrialRowsText},
        {Extremes || Threads || Boxes || Aligned || SharesCores ||
             TileBytes > 0,
         "EXTREMES", ExtremesText},
        {Threads || SharesCores || TileBytes > 0, "THREADS", ThreadsText},
        {Costs.has_value(), "GAINS", Gains.c_str()},
        {KeptGains, "KEPT_GAINS", KeptGainsText},
        {Elements, "ELEMENTS", ElementsText},
        {Vectors || Aligned, "VECTORS", VectorsText},
        {Aligned, "ALIGNED", Alignment.c_str()},
        {Boxes, "BOXES", BoxesText},
        {TeamNumbers, "TEAM_NUMBERS", TeamNumbersText},
        {Lanes, "LANES", LanesText},
        {Builtins || Complex, "BUILTINS", BuiltinsText},
        {Abs, "ABS", AbsText},
        {Assert, "ASSERT", AssertText},
        {Complex, "COMPLEX", ComplexText},
        {Cached, "CACHED", CachedText},
        {TileBytes > 0, "BLOCKS", Blocks.c_str()},
        {Teams, "TEAMS", TeamsText},
        {Raise, "RAISE", RaiseText},
        {Scaled, "SCALED", ScaledText},
        {Values, "VALUES", ValuesText},
        {Errors, "ERRORS", ErrorsText},
        {Panels, "PANELS", PanelsText},
        {Point, "POINT", PointText},
        {Member, "MEMBER", MemberText},
        {StandIn, "STAND_IN", StandInText},
        {Zero, "ZERO", ZeroText},
        {Capture, "CAPTURE", CaptureText},
        {Untrivial, "MAPPING", UntrivialText}})
    if (IsUsed) {
      // The directives of these two are the runtime's own.
      const std::string Own = instruments() && Definition != InstrumentText &&
                                      Definition != TrialText
                                  ? lowerHelpers(Definition)
                                  : Definition;
      Text += Guarded ? guarded(Name, Own) : Own;
    }
  for (const auto &[Name, Directive] : Reductions)
    Text += Guarded ? guarded(Name, Directive) : Directive;
  constexpr llvm::StringRef Unused = "\n__attribute__((unused))";
  for (size_t At = 0;
       MayBeUnused && (At = Text.find("\nstatic ", At)) != std::string::npos;)
    Text.replace(At, 1, Unused.str() + " ");
  std::string Markers;
  for (const std::string &Symbol :
       llvm::concat<const std::string>(Expected, Offered))
    Markers +=
        "__attribute__((weak)) const void *" + markerName(Symbol) + "(void);\n";
  for (const std::string &Symbol : Offered)
    Markers += "const void *" + markerName(Symbol) +
               "(void) { return &looplift_kept2; }\n";
  if (!Markers.empty())
    Text += "#ifdef __cplusplus\nextern \"C\" {\n#endif\n" + Markers +
            "#ifdef __cplusplus\n}\n#endif\n";
  return Text;
}

} // namespace looplift
