#include "check/Accesses.h"
#include "core/Process.h"
#include "memory/Mappings.h"
#include "memory/Margins.h"
#include <algorithm>
#include <array>
#include <atomic>
#include <mutex>

namespace {
/// As in tools/strict/StrictDevice.c.
struct AccessRange {
  const char *Begin, *End;
};
enum Ruling : int { NoRuling, Allowed, AllowedThroughout };
} // namespace

// NOLINTBEGIN(readability-identifier-naming)
extern "C" [[gnu::weak]] void
looplift_strict_consult(int (*)(AccessRange *, int), void (*)(int));
// NOLINTEND(readability-identifier-naming)

namespace looplift::runtime {
namespace {

/// For each element, the last thread that has written it.
struct Shadow {
  const char *OnDevice = nullptr;
  const Operand *Of = nullptr;
  std::vector<std::atomic<uint8_t>> Writers;
};

struct Watch {
  /// These two change only between launches, and are empty outside one.
  std::vector<Mapping> Blocks;
  std::vector<Shadow> Shadows;
  std::mutex Lock;
  Sightings Seen;
};

/// Threads that only store, as into a flag, may well agree. An update loses
/// the other's.
void followUpdates(Watch &W, Shadow &S, const char *At, bool Writes) {
  static std::atomic<uint8_t> Threads;
  static thread_local const uint8_t Own = (Threads++ % UINT8_MAX) + 1;
  static thread_local std::array<const char *, 8> Reads;
  static thread_local unsigned Next;
  if (!Writes) {
    Reads[Next++ % Reads.size()] = At;
    return;
  }
  const size_t Offset = At - S.OnDevice;
  const uint8_t Last = S.Writers[Offset / S.Of->Layout.size].exchange(Own);
  if (Last == 0 || Last == Own || std::ranges::find(Reads, At) == Reads.end())
    return;
  const std::scoped_lock Guard(W.Lock);
  if (!W.Seen.Race || S.Of->Begin + Offset < W.Seen.Race)
    W.Seen.Race = S.Of->Begin + Offset;
}

void noteStray(Watch &W, const Mapping &Near, const char *At, bool Writes) {
  const std::scoped_lock Guard(W.Lock);
  if (!W.Seen.Outside || At < W.Seen.Outside->OnDevice)
    W.Seen.Outside = {Near.OnHost.bytes(),
                      Near.OnHost.bytes() + (At - Near.OnDevice.Begin), At,
                      Writes};
}

int judge(AccessRange *Access, int Writes) {
  auto &W = perProcess<Watch>();
  const char *At = Access->Begin;
  const Range Touched = rangeAt(At, Access->End - At);
  auto Allow = [&](const Block &B) {
    *Access = {B.Begin, B.Begin + B.Size};
    return AllowedThroughout;
  };
  if (W.Blocks.empty()) {
    for (const Mapping &M : mappingsIn(Everywhere))
      if (M.OnDevice.bytes().holds(Touched))
        return Allow(M.OnDevice);
    return NoRuling;
  }
  for (const Mapping &M : W.Blocks) {
    const Block &B = M.OnDevice;
    if (!B.bytes().holds(Touched))
      continue;
    bool IsShadowed = false;
    for (Shadow &S : W.Shadows) {
      IsShadowed |= B.bytes().holds(rangeAt(S.OnDevice));
      if (S.OnDevice <= At && At < S.OnDevice + S.Of->Size)
        followUpdates(W, S, At, Writes != 0);
    }
    return IsShadowed ? Allowed : Allow(B);
  }
  for (const Mapping &M : W.Blocks)
    if (const Block &B = M.OnDevice; B.HasMargins &&
                                     B.Base - MarginSize <= At &&
                                     At < B.Base + B.Capacity + MarginSize) {
      noteStray(W, M,
                At < B.Begin ? At
                             : std::max<const char *>(At, B.Begin + B.Size),
                Writes != 0);
      return Allowed;
    }
  return NoRuling;
}

} // namespace

void watchAccesses(void (*OnLost)(int Writes)) {
  if (!looplift_strict_consult)
    return;
  useMargins();
  looplift_strict_consult(judge, OnLost);
}

void beginWatching(std::span<const Operand *const> Raced) {
  if (!looplift_strict_consult)
    return;
  auto &W = perProcess<Watch>();
  W.Blocks = mappingsIn(Everywhere);
  for (const Operand *Each : Raced)
    for (const Mapping &M : W.Blocks)
      if (M.OnHost.holds(rangeAt(Each->Begin)))
        W.Shadows.push_back({M.deviceAddress(Each->Begin), Each,
                             std::vector<std::atomic<uint8_t>>(
                                 (Each->Size / Each->Layout.size) + 1)});
}

Sightings endWatching() {
  auto &W = perProcess<Watch>();
  W.Blocks.clear();
  W.Shadows.clear();
  return std::exchange(W.Seen, {});
}

} // namespace looplift::runtime
