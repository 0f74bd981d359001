#include "check/Launch.h"
#include "tuning/Compare.h"
#include <algorithm>
#include <cstring>
#include <sys/uio.h>
#include <unistd.h>

namespace looplift::runtime {

static std::vector<char> contentsOf(const Operand &Each) {
  return {Each.Begin, Each.Begin + Each.Size};
}

static void restore(const Operand &Each, const std::vector<char> &Contents) {
  std::ranges::copy(Contents, Each.Begin);
}

static bool isCompared(const Operand &Each) {
  return Each.has(LOOPLIFT_IS_WRITTEN);
}

void CheckedLaunch::fetch(const Operand &Each) const {
  if (Each.has(LOOPLIFT_IS_MAPPED))
    Run(LOOPLIFT_DO_UPDATE | LOOPLIFT_FROM, Each.Begin,
        static_cast<long>(Each.Size));
}

void CheckedLaunch::beforeSerial() {
  for (Operand &Each : Operands)
    if (Each.Scratch) {
      Each.Before = contentsOf(Each);
      fetch(Each);
      Each.OnDevice = contentsOf(Each);
      restore(Each, Each.Before);
      const size_t Offset =
          std::ranges::mismatch(Each.Before, Each.OnDevice).in1 -
          Each.Before.begin();
      if (Offset == Each.Size)
        continue;
      const char *At = Each.elementAt(Each.Begin + Offset);
      Stale.emplace_back(
          *Each.Scratch,
          "'scratch' keeps the contents of '" + Each.Name +
              "' from the device, where '" + elementName(Each, At) + "' is " +
              valueText(Each.Layout, &Each.OnDevice[At - Each.Begin]) +
              " and not " + valueText(Each.Layout, At));
    } else if (isCompared(Each)) {
      fetch(Each);
    }
  for (Operand &Each : Operands)
    if (isCompared(Each))
      Each.Before = contentsOf(Each);
}

void CheckedLaunch::beforeKernel() {
  std::vector<const Operand *> Raced;
  for (Operand &Each : Operands)
    if (isCompared(Each))
      Each.Reference = contentsOf(Each);
  for (const Operand &Each : Operands)
    if (isCompared(Each)) {
      restore(Each, Each.Before);
      // Threads may each have a member of one struct.
      if (How == LOOPLIFT_IS_VOUCHED && Each.has(LOOPLIFT_IS_MAPPED) &&
          Each.Layout.kind >= 'a')
        Raced.push_back(&Each);
    }
  beginWatching(Raced);
}

Finding CheckedLaunch::found(const std::string &What) const {
  Finding Result{true, {{Place, "kernel '" + Name + "' " + What}}};
  Result.Lines.insert(Result.Lines.end(), Stale.begin(), Stale.end());
  if ((How & LOOPLIFT_IS_VOUCHED) != 0)
    Result.Lines.emplace_back(
        Place, "the loop is marked 'parallel', which is believed");
  for (const Operand &Each : Operands)
    if (Each.has(LOOPLIFT_HAS_EXTENT))
      Result.Lines.emplace_back(Place, "'extent' puts only '" +
                                           sectionName(Each) +
                                           "' on the device");
  return Result;
}

std::string CheckedLaunch::bothValues(const Operand &Each,
                                      const char *At) const {
  At = Each.elementAt(At);
  return "'" + elementName(Each, At, Operands) + "' is " +
         valueText(Each.Layout, At) + " on the device, and " +
         valueText(Each.Layout, &Each.Reference[At - Each.Begin]) +
         " in the serial loop";
}

Finding CheckedLaunch::lost(bool Writes) const {
  return found(std::string(Writes ? "writes" : "reads") +
               " memory that is far from any array on the device");
}

Finding CheckedLaunch::stray(const Stray &Seen) const {
  const auto Near = std::ranges::find_if(
      Operands, [&](const Operand &Each) { return Each.holds(Seen.Block); });
  if (Near == Operands.end())
    return lost(Seen.Writes);
  const char *At = Near->elementAt(Seen.OnHost);
  // The serial loop may never have been there, so the address may be unmapped.
  std::vector<char> Serial(Near->Layout.size);
  const iovec To{Serial.data(), Serial.size()};
  const iovec From{const_cast<char *>(At), Serial.size()};
  const bool IsReadable = process_vm_readv(getpid(), &To, 1, &From, 1, 0) ==
                          static_cast<ssize_t>(Serial.size());
  return found(std::string(Seen.Writes ? "writes '" : "reads '") +
               elementName(*Near, At, Operands) +
               "', which is not on the device: it " +
               (Seen.Writes ? "loses " : "finds ") +
               valueText(Near->Layout, Seen.OnDevice - (Seen.OnHost - At)) +
               (IsReadable ? ", and the serial loop has " +
                                 valueText(Near->Layout, Serial.data())
                           : ""));
}

/// Elements of a scratch array that neither side has changed keep the host's
/// contents.
static void keepUntouched(const Operand &Each) {
  const size_t Step = Each.Layout.size;
  for (size_t At = 0; At + Step <= Each.Size; At += Step)
    if (std::memcmp(Each.Begin + At, &Each.OnDevice[At], Step) == 0 &&
        std::memcmp(&Each.Reference[At], &Each.Before[At], Step) == 0)
      std::memcpy(Each.Begin + At, &Each.Before[At], Step);
}

std::optional<Finding> CheckedLaunch::compare(Operand &Each,
                                              tuning::Method Tolerances) const {
  const looplift_layout &Layout = Each.Layout;
  const int Real = static_cast<int>(realSize(Layout));
  const bool IsSum = Each.has(LOOPLIFT_IS_SUM) && Real != 0;
  // A long serial sum is often the less exact of the two.
  if (IsSum && Tolerances.Relative < 0)
    Tolerances.Relative = Real == sizeof(float) ? 1e-2 : 1e-7;
  const std::optional<tuning::Mismatch> First =
      tuning::Comparison(Each.Reference, Each.Before, Real, Layout.kind < 'a',
                         Tolerances)
          .check({Each.Begin, Each.Size}, 0);
  if (!First)
    return std::nullopt;
  Finding Result = found("differs from its serial loop: " +
                         bothValues(Each, Each.Begin + First->Offset));
  // Junk may pass through parts of scratch arrays that nothing needs. Without
  // an annotation, the cause may be rounding, or the padding of a struct.
  const bool HasCause = Result.Lines.size() > 1;
  Result.IsCertain = Each.Scratch ? Stale.empty() && HasCause
                                  : HasCause || (!IsSum && Layout.kind >= 'a');
  if (Each.Scratch)
    restore(Each, Each.Reference);
  return Result;
}

std::optional<Finding>
CheckedLaunch::afterKernel(const tuning::Method &Tolerances) {
  const Sightings Seen = endWatching();
  for (const Operand &Each : Operands)
    if (isCompared(Each))
      fetch(Each);
  if (Seen.Outside)
    return stray(*Seen.Outside);
  std::optional<Finding> Doubt;
  for (Operand &Each : Operands) {
    if (!isCompared(Each) || (How & LOOPLIFT_HAS_NO_SERIAL) != 0)
      continue;
    if (Each.Scratch)
      keepUntouched(Each);
    std::optional<Finding> Own = compare(Each, Tolerances);
    if (Own && Own->IsCertain)
      return Own;
    if (Each.holds(Seen.Race))
      return found("updates one element from several threads at once: " +
                   bothValues(Each, Seen.Race));
    if (!Doubt)
      Doubt = std::move(Own);
  }
  return Doubt;
}

} // namespace looplift::runtime
