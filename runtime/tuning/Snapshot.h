// A kernel's data as it was before a launch, and as it has to be afterwards.
#ifndef LOOPLIFT_RUNTIME_TUNING_SNAPSHOT_H
#define LOOPLIFT_RUNTIME_TUNING_SNAPSHOT_H

#include "core/DeviceMemory.h"
#include "tuning/Compare.h"
#include <deque>
#include <functional>

namespace looplift::tuning {

class Snapshot {
public:
  explicit Snapshot(const looplift_device &Calls) : Calls(Calls) {}

  /// Saves \p Memory if the kernel may write it. Throws std::bad_alloc.
  void add(const looplift_memory &Memory);
  /// The least that a launch of \p Points iterations moves.
  double bytesMoved(double Points) const;

  /// Gives the host the device's data, for the serial loop.
  void bringToHost();
  /// Keeps the output of the run that has just ended as the right one.
  void keepReference(bool IsOnHost, const Method &How);
  /// Where the output differs from the reference, or empty.
  std::string check();
  /// Puts back what runs have changed, or with \p All what they could have.
  void restore(bool All);

private:
  struct Block {
    looplift_memory Is;
    std::string Name;
    char *Host = nullptr, *Device = nullptr;
    size_t Size = 0;
    std::vector<char> Before = {}, Expected = {};
    std::optional<Comparison> Judge = {};
    /// Before, from its first whole word on, if the device has room.
    DeviceBlock Saved = {};
    /// The reference changes it; a run has changed it all the same.
    bool Changes = true, IsSpoilt = false;
  };
  using Visitor = std::function<bool(Bytes Part, size_t Offset)>;

  static void fetch(const Block &B, size_t Offset, std::span<char> Into);
  /// Visits what the device holds now, until \p Visit returns false.
  static void forEachPart(const Block &B, const Visitor &Visit);
  void restore(Block &B) const;

  const looplift_device &Calls;
  std::deque<Block> Blocks;
};

} // namespace looplift::tuning

#endif
