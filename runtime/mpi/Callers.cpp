#include "mpi/Callers.h"
#include <algorithm>
#include <atomic>
#include <execinfo.h>
#include <link.h>
#include <span>

namespace looplift::mpi {
namespace {

using Addresses = std::pair<uintptr_t, uintptr_t>;

/// The code that the program is linked with, apart from the runtimes.
std::atomic<const std::vector<Addresses> *> ProgramCode;

bool isRuntime(std::string_view Path) {
  const std::string_view Name = Path.substr(Path.rfind('/') + 1);
  return std::ranges::any_of(
      std::array{"libomp", "libgomp", "libiomp", "libLLVM", "libcuda", "libmpi",
                 "libopen-", "libpmi", "libuc", "libfabric", "libhwloc"},
      [&](const char *Start) { return Name.starts_with(Start); });
}

/// What is loaded later is a part of those, or a profiler's.
const std::vector<Addresses> &linkedCode() {
  static const auto *const Code = [] {
    auto *Found = new std::vector<Addresses>;
    dl_iterate_phdr(
        [](dl_phdr_info *Object, size_t, void *Into) {
          for (const auto &Part :
               std::span(Object->dlpi_phdr, Object->dlpi_phnum))
            if (Part.p_type == PT_LOAD && !isRuntime(Object->dlpi_name))
              static_cast<std::vector<Addresses> *>(Into)->emplace_back(
                  Object->dlpi_addr + Part.p_vaddr,
                  Object->dlpi_addr + Part.p_vaddr + Part.p_memsz);
          return 0;
        },
        Found);
    return Found;
  }();
  return *Code;
}

[[gnu::constructor(101)]] void noteLinkedCode() { linkedCode(); }

} // namespace

void watchCallers() {
  // Its first call loads a library.
  std::array<void *, 1> Frame;
  backtrace(Frame.data(), 1);
  ProgramCode = &linkedCode();
}

Caller caller() {
  const std::vector<Addresses> *Code = ProgramCode;
  if (!Code || runtime::OwnFiles::areInUse() || World::get().isInChild())
    return Caller::Runtime;
  std::array<void *, 64> Frames;
  const int Count = backtrace(Frames.data(), Frames.size());
  const bool IsProgram =
      std::ranges::all_of(std::span(Frames).first(Count), [&](void *Frame) {
        const auto At = reinterpret_cast<uintptr_t>(Frame);
        return std::ranges::any_of(*Code, [&](Addresses Part) {
          return Part.first <= At && At <= Part.second;
        });
      });
  return !IsProgram                   ? Caller::Runtime
         : World::get().canMeetHere() ? Caller::AllRanks
                                      : Caller::ThisRank;
}

} // namespace looplift::mpi
