// The C interface of checked translations, and their report.
#include "check/Launch.h"
#include "core/Process.h"
#include "looplift/Runtime/CheckReport.h"
#include "looplift/Runtime/Record.h"
#include "memory/Fill.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <mutex>
#include <set>
#include <unistd.h>

namespace looplift::runtime {
namespace {

using tuning::Record;

/// The last kernel that has written an array, and how it saw that.
struct LastWrite {
  /// The region that has the array as scratch, or else the kernel.
  SourcePlace Region;
  std::string Writer = {};
  SourcePlace WrittenAt = {};
  Operand As = {};
};

class Checker {
public:
  /// It is held from the start of a launch to its end.
  std::recursive_mutex Lock;
  CheckedLaunch Current;

  Checker() {
    Orders =
        Record::parse(environmentVariable(CheckVariable)).value_or(Record());
    Tolerances.Relative = Orders.has("rtol") ? Orders.number("rtol") : -1;
    Tolerances.Absolute = Orders.has("atol") ? Orders.number("atol") : -1;
  }

  void addScratch(const char *Array, SourcePlace Region) {
    Scratches[Array] = std::move(Region);
  }

  void add(Operand New) {
    if (const auto Found = Scratches.find(New.Array);
        Found != Scratches.end() && New.has(LOOPLIFT_IS_MAPPED) &&
        !New.has(LOOPLIFT_IS_TABLE))
      New.Scratch = &Found->second;
    Current.Operands.push_back(std::move(New));
  }

  int next() {
    if (Turn == 0)
      Current.beforeSerial();
    if (Turn == 0 && (Current.How & LOOPLIFT_HAS_NO_SERIAL) == 0)
      return Turn = LOOPLIFT_SERIAL_TURN;
    if (Turn != LOOPLIFT_KERNEL_TURN) {
      Current.beforeKernel();
      return Turn = LOOPLIFT_KERNEL_TURN;
    }
    ++Launches;
    if (const std::optional<Finding> Found = Current.afterKernel(Tolerances))
      report(*Found);
    noteWriters();
    Current = {};
    if (const double Limit = Orders.number("seconds");
        Limit > 0 && static_cast<double>(nanoseconds() - Start) > Limit * 1e9) {
      finish(/*IsStopped=*/true);
      _exit(0);
    }
    return Turn = 0;
  }

  void report(const Finding &Found) {
    if (Found.IsCertain || !std::exchange(HasDoubt, true))
      write(Found.IsCertain ? finding::Fault : finding::Doubt, Found);
    if (Found.IsCertain)
      _exit(1);
  }

  /// Returns whether to junk it. The host has what the serial program would.
  bool endScratch(const Site &Where, const char *Begin, size_t Size) {
    const std::string Id = std::string(Where.Name) + "@" +
                           std::string(Where.File) + ":" +
                           std::to_string(Where.Line);
    for (const auto &[Array, Own] : Written) {
      if (!meet(Own.As.bytes(), rangeAt(Begin, Size)) ||
          !Ended.insert(Id).second)
        continue;
      Operand As = Own.As;
      As.Name = Where.Name;
      const char *At = std::max<const char *>(Begin, As.Begin);
      const std::vector<char> Junk(
          As.Layout.size,
          static_cast<char>(fillValue(Host, Stage::Freed).value_or(0)));
      write(
          finding::Scratch,
          {true,
           {{Own.WrittenAt,
             "kernel '" + Own.Writer + "' leaves results in '" + As.Name +
                 "' that are read after its region: '" + elementName(As, At) +
                 "' is " + valueText(As.Layout, Junk.data()) + " there, and " +
                 valueText(As.Layout, At) + " in the serial program"},
            {Own.Region,
             "'scratch' keeps '" + As.Name + "' from coming back"}}},
          Id);
    }
    return Orders.text("junk") == Id;
  }

  void finish(bool IsStopped) const {
    append(Record{finding::End}
               .add("launches", static_cast<double>(Launches))
               .add("stopped", IsStopped ? 1 : 0));
  }

private:
  void noteWriters() {
    // A buffer may come to a scratch name by a swap.
    for (const Operand &Each : Current.Operands)
      if (Each.has(LOOPLIFT_IS_WRITTEN) && Each.has(LOOPLIFT_IS_MAPPED) &&
          !Each.Slot && !Scratches.empty()) {
        Written[Each.Array] = {
            Each.Scratch ? *Each.Scratch : Current.Place,
            Current.Name,
            Current.Place,
            {Each.Name, Each.Layout, Each.Array, Each.Begin, Each.Size}};
      }
  }

  void write(const char *Word, const Finding &Found,
             const std::string &Id = "") const {
    for (const auto &[Where, Text] : Found.Lines)
      append(Record{std::exchange(Word, finding::Note)}
                 .add("file", Where.File)
                 .add("offset", static_cast<double>(Where.Offset))
                 .add("text", Text)
                 .add("id", Id));
  }

  void append(const Record &Line) const {
    const OwnFiles OfThisRank;
    std::FILE *Report = std::fopen(Orders.text("report").c_str(), "ae");
    if (!Report)
      fail("this program is built for 'looplift check', and has no report to "
           "write");
    std::fputs((Line.line() + "\n").c_str(), Report);
    std::fclose(Report);
  }

  Record Orders;
  tuning::Method Tolerances;
  const int64_t Start = nanoseconds();
  std::map<const char *, SourcePlace> Scratches;
  std::map<const char *, LastWrite> Written;
  std::set<std::string> Ended;
  long Launches = 0;
  int Turn = 0;
  bool HasDoubt = false;
};

Checker &checker() { return perProcess<Checker>(); }

/// After the rest of the runtime, and before the program's own constructors.
[[gnu::constructor(103)]] void start() {
  checker();
  watchAccesses([](int Writes) {
    checker().report(checker().Current.lost(Writes != 0));
  });
  setScratchHook([](const Site &Where, void *Begin, size_t Size) {
    const std::scoped_lock Guard(checker().Lock);
    return checker().endScratch(Where, bytesAt(Begin), Size);
  });
  std::atexit([] { checker().finish(/*IsStopped=*/false); });
}

} // namespace
} // namespace looplift::runtime

using namespace looplift::runtime;

// NOLINTBEGIN(readability-identifier-naming)

void looplift_check_scratch(const char *file, long offset,
                            const volatile void *array) {
  const std::scoped_lock Guard(checker().Lock);
  checker().addScratch(bytesAt(array), {file, offset});
}

void looplift_check_begin(const char *kernel, const char *file, long offset,
                          looplift_directive *run, int how) {
  checker().Lock.lock();
  CheckedLaunch &New = checker().Current;
  New.Name = kernel;
  New.Place = {file, offset};
  New.Run = run;
  New.How = how;
}

void looplift_check_add(const looplift_layout *layout,
                        const volatile void *array, long first, long length,
                        long size, int how, const void *slot) {
  if (length > 0 && size > 0)
    checker().add({layout->name, *layout, bytesAt(array),
                   bytesAt(array) + (first * size),
                   static_cast<size_t>(length * size), how, bytesAt(slot)});
}

void looplift_check_name(const char *name, const volatile void *array) {
  for (Operand &Each : checker().Current.Operands)
    if (Each.Array == bytesAt(array))
      Each.Name = name;
}

int looplift_check_next() {
  const KeepErrno Guard;
  const int Turn = checker().next();
  if (Turn == 0)
    checker().Lock.unlock();
  return Turn;
}

// NOLINTEND(readability-identifier-naming)
