#include "mpi/Callers.h"
#include "core/Ranges.h"
#include <algorithm>
#include <atomic>
#include <execinfo.h>
#include <link.h>
#include <span>

namespace looplift::mpi {
namespace {

using runtime::Range, runtime::Ranges;

/// The code that the program is linked with, apart from the runtimes.
std::atomic<const Ranges *> ProgramCode;
std::atomic<bool> IsWatching;

bool isRuntime(std::string_view Path) {
  const std::string_view Name = Path.substr(Path.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libomp", "libgomp", "libiomp", "libLLVM", "libcuda", "libmpi",
                 "libopen-", "libpmi", "libuc", "libfabric", "libhwloc"},
      [&](const char *Start) { return Name.starts_with(Start); });
}

/// What is loaded later is a part of those, or a profiler's.
const Ranges &linkedCode() {
  static const auto *const Code = [] {
    auto *Found = new Ranges;
    dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *Into) {
          for (const auto &Part :
               std::span(Object->dlpi_phdr, Object->dlpi_phnum))
            if (Part.p_type == PT_LOAD && !isRuntime(Object->dlpi_name))
              static_cast<Ranges *>(Into)->push_back(
                  Range{0, static_cast<intptr_t>(Part.p_memsz)} +
                  static_cast<intptr_t>(Object->dlpi_addr + Part.p_vaddr));
          return 0;
        },
        Found);
    return Found;
  }();
  return *Code;
}

[[gnu::constructor(101)]] void noteLinkedCode() { ProgramCode = &linkedCode(); }

} // namespace

void watchCallers() {
  // Its first call loads a library.
  std::array<void *, 1> Frame;
  backtrace(Frame.data(), 1);
  IsWatching = true;
}

bool isProgramCode(const void *Code) {
  const Ranges *All = ProgramCode;
  // A return address may be the very end of its part.
  return All && std::ranges::any_of(*All, [&](Range Part) {
           return Part.holds(runtime::rangeAt(Code, 0));
         });
}

Caller caller() {
  if (!IsWatching || runtime::OwnFiles::areInUse() || World::get().isInChild())
    return Caller::Runtime;
  std::array<void *, 64> Frames;
  const int Count = backtrace(Frames.data(), Frames.size());
  const bool IsProgram =
      std::ranges::all_of(std::span(Frames).first(Count), isProgramCode);
  return !IsProgram                   ? Caller::Runtime
         : World::get().canMeetHere() ? Caller::AllRanks
                                      : Caller::ThisRank;
}

} // namespace looplift::mpi
