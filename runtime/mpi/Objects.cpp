#include "mpi/Objects.h"
#include "core/Process.h"
#include "mpi/Pager.h"
#include <fstream>
#include <link.h>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" [[gnu::weak]] int looplift_split_clips;

namespace looplift::mpi {

namespace {
struct Static {
  Range Bytes;
  bool IsZeroed = false;
};

struct Allocations {
  std::mutex Lock;
  /// Their ends, by their starts.
  std::map<intptr_t, intptr_t> Ends;
};
} // namespace

template <typename T>
static std::vector<T> readAt(std::ifstream &File, size_t Offset, size_t Bytes) {
  std::vector<T> Items(Bytes / sizeof(T));
  File.seekg(static_cast<std::streamoff>(Offset));
  File.read(reinterpret_cast<char *>(Items.data()),
            static_cast<std::streamsize>(Items.size() * sizeof(T)));
  return File ? Items : std::vector<T>();
}

/// From the program's table of symbols, unless that has been stripped.
static std::vector<Static> readStatics() {
  const runtime::OwnFiles OfThisRank;
  std::ifstream File("/proc/self/exe", std::ios::binary);
  const auto Header = readAt<ElfW(Ehdr)>(File, 0, sizeof(ElfW(Ehdr)));
  if (Header.empty())
    return {};
  const auto Sections = readAt<ElfW(Shdr)>(
      File, Header[0].e_shoff, Header[0].e_shnum * sizeof(ElfW(Shdr)));
  intptr_t Bias = 0;
  // The program itself comes first.
  dl_iterate_phdr(
      [](dl_phdr_info *Program, size_t, void *Into) {
        *static_cast<intptr_t *>(Into) =
            static_cast<intptr_t>(Program->dlpi_addr);
        return 1;
      },
      &Bias);
  std::vector<Static> Found;
  for (const auto &Table : Sections) {
    if (Table.sh_type != SHT_SYMTAB)
      continue;
    for (const auto &Each :
         readAt<ElfW(Sym)>(File, Table.sh_offset, Table.sh_size))
      if (ELF64_ST_TYPE(Each.st_info) == STT_OBJECT &&
          Each.st_shndx < Sections.size())
        Found.push_back({Range{0, static_cast<intptr_t>(Each.st_size)} + Bias +
                             static_cast<intptr_t>(Each.st_value),
                         Sections[Each.st_shndx].sh_type == SHT_NOBITS});
  }
  std::ranges::sort(Found, {},
                    [](const Static &Each) { return Each.Bytes.End; });
  return Found;
}

static const std::vector<Static> &statics() {
  static const auto *const All = new std::vector(readStatics());
  return *All;
}

Ranges largeStatics(size_t LeastBytes) {
  Ranges Found;
  for (const Static &Each : statics())
    if (Each.IsZeroed && std::cmp_greater_equal(Each.Bytes.size(), LeastBytes))
      Found.push_back(Each.Bytes);
  return Found;
}

bool listsAllocations() { return &looplift_split_clips != nullptr; }

/// The list allocates too.
[[gnu::tls_model("initial-exec")]] static thread_local bool IsInList = false;

template <typename F> static void withAllocations(F Act) {
  if (std::exchange(IsInList, true))
    return;
  auto &All = runtime::perProcess<Allocations>();
  {
    const std::lock_guard Guard(All.Lock);
    Act(All.Ends);
  }
  IsInList = false;
}

void listAllocation(const void *Start, size_t Size) {
  const Range New = runtime::rangeAt(Start, static_cast<intptr_t>(Size));
  withAllocations([&](auto &Ends) { Ends[New.Begin] = New.End; });
}

void unlistAllocation(const void *Start) {
  withAllocations(
      [&](auto &Ends) { Ends.erase(runtime::rangeAt(Start).Begin); });
}

std::optional<Range> objectAround(const void *Address) {
  const Range At = runtime::rangeAt(Address);
  Range Found;
  withAllocations([&](const auto &Ends) {
    if (const auto Next = Ends.upper_bound(At.Begin); Next != Ends.begin())
      Found = {std::prev(Next)->first, std::prev(Next)->second};
  });
  const auto Own =
      std::ranges::upper_bound(statics(), At.Begin, {}, [](const Static &Each) {
        return Each.Bytes.End;
      });
  if (!Found.holds(At) && Own != statics().end())
    Found = Own->Bytes;
  return Found.holds(At) ? std::optional(Found) : std::nullopt;
}

} // namespace looplift::mpi
