#include "tuning/Snapshot.h"
#include "core/Process.h"
#include <algorithm>
#include <cstring>

namespace looplift::tuning {

/// Small enough to be compared while it is in the cache.
constexpr size_t PartBytes = 1 << 20;
/// Below this, a copy from the host takes less time than a launch.
constexpr size_t LeastSavedOnDevice = 1 << 16;

/// The bytes ahead of the first whole word.
static size_t leadOf(const char *Address) {
  return -reinterpret_cast<uintptr_t>(Address) % sizeof(long);
}

static bool isOnHost(const looplift_memory &Memory) {
  return Memory.mapped != 2;
}

void Snapshot::fetch(const Block &B, size_t Offset, std::span<char> Into) {
  if (B.Device == B.Host)
    std::memcpy(Into.data(), B.Host + Offset, Into.size());
  else
    copyToHost(Into.data(), B.Device + Offset, Into.size());
}

void Snapshot::forEachPart(const Block &B, const Visitor &Visit) {
  std::vector<char> Buffer(std::min(B.Size, PartBytes));
  for (size_t At = 0; At < B.Size; At += PartBytes) {
    const std::span Part(Buffer.data(), std::min(PartBytes, B.Size - At));
    fetch(B, At, Part);
    if (!Visit(Part, At))
      return;
  }
}

void Snapshot::add(const looplift_memory &Memory) {
  if (Memory.length <= 0 || !Memory.array)
    return;
  char *Host = runtime::bytesAt(Memory.array) + (Memory.first * Memory.size);
  Block B{Memory, Memory.name, Host,
          Memory.mapped ? static_cast<char *>(Calls.locate(Host)) : Host,
          static_cast<size_t>(Memory.length * Memory.size)};
  if (Memory.written) {
    B.Before.resize(B.Size);
    B.Expected.resize(B.Size);
    fetch(B, 0, B.Before);
  }
  Blocks.push_back(std::move(B));
}

double Snapshot::bytesMoved(double Points) const {
  double Sum = 0;
  for (const Block &B : Blocks) {
    const double All = static_cast<double>(B.Size) * B.Is.passes;
    const double Touched = Points * B.Is.per_point * std::abs(B.Is.real);
    Sum += Touched > 0 ? std::min(All, Touched) : All;
  }
  return Sum;
}

void Snapshot::bringToHost() {
  // What is the same is not written, since it may be in read-only memory.
  for (const Block &B : Blocks)
    if (B.Device != B.Host && isOnHost(B.Is))
      forEachPart(B, [&](Bytes Part, size_t At) {
        if (std::memcmp(B.Host + At, Part.data(), Part.size()) != 0)
          std::ranges::copy(Part, B.Host + At);
        return true;
      });
}

void Snapshot::keepReference(bool IsOnHost, const Method &How) {
  for (Block &B : Blocks) {
    if (!B.Is.written || !isOnHost(B.Is))
      continue;
    if (IsOnHost)
      std::memcpy(B.Expected.data(), B.Host, B.Size);
    else
      fetch(B, 0, B.Expected);
    B.Judge.emplace(B.Expected, B.Before, std::abs(B.Is.real), B.Is.real < 0,
                    How);
    B.Changes = B.Expected != B.Before;
    if (!B.Changes || !B.Is.mapped || B.Size < LeastSavedOnDevice)
      continue;
    const size_t Lead = leadOf(B.Device);
    const size_t Words = (B.Size - Lead) / sizeof(long);
    B.Saved = allocateOnDevice(Words);
    if (B.Saved)
      copyToDevice(B.Saved.get(), &B.Before[Lead], Words * sizeof(long));
  }
}

std::string Snapshot::check() {
  std::string Problem;
  for (Block &B : Blocks)
    if (B.Judge)
      forEachPart(B, [&](Bytes Part, size_t At) {
        B.IsSpoilt |= !B.Changes &&
                      std::memcmp(Part.data(), &B.Before[At], Part.size()) != 0;
        const std::optional<Mismatch> Wrong = B.Judge->check(Part, At);
        if (Wrong && Problem.empty()) {
          const long Index =
              B.Is.first + (static_cast<long>(Wrong->Offset) / B.Is.size);
          Problem = (B.Is.length > 1 ? "a value in '" + B.Name + "[" +
                                           std::to_string(Index) + "]' "
                                     : "'" + B.Name + "' ") +
                    Wrong->What;
        }
        return !Wrong;
      });
  return Problem;
}

void Snapshot::restore(Block &B) const {
  auto Send = [&](size_t From, size_t To) {
    if (B.Device == B.Host)
      std::memcpy(B.Host + From, B.Before.data() + From, To - From);
    else
      copyToDevice(B.Device + From, B.Before.data() + From, To - From);
  };
  B.IsSpoilt = false;
  if (!B.Saved) {
    Send(0, B.Size);
    return;
  }
  const size_t Lead = leadOf(B.Device);
  const size_t Words = (B.Size - Lead) / sizeof(long);
  Send(0, Lead);
  Send(Lead + (Words * sizeof(long)), B.Size);
  Calls.copy(reinterpret_cast<long *>(B.Device + Lead), B.Saved.get(),
             static_cast<long>(Words));
}

void Snapshot::restore(bool All) {
  // An array that may be written, and is not, may be in read-only memory.
  if (All)
    check();
  for (Block &B : Blocks)
    if (B.Is.written && (B.Changes || B.IsSpoilt))
      restore(B);
}

} // namespace looplift::tuning
