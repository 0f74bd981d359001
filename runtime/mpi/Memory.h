// A rank's own memory for blocks and messages, and the copies of boxes between
// any two places.
#ifndef LOOPLIFT_RUNTIME_MPI_MEMORY_H
#define LOOPLIFT_RUNTIME_MPI_MEMORY_H

#include "memory/Allocator.h"
#include "mpi/Box.h"
#include <memory>

namespace looplift::mpi {

/// The device that this rank's kernels run on.
struct Device {
  static Device &get();
  /// Comes ahead of each launch.
  void use(const looplift_split_device &New, bool IsTranslatedForCpu);
  /// Whether the host can use the addresses of its memory.
  bool isCpu();
  /// Runs the launches that are queued, and so still use blocks.
  void endChain() const;

  const looplift_split_device *Helpers = nullptr;
  int Number = runtime::Host;
  /// Where messages are packed: here, or on the Host.
  int ForMessages = runtime::Host;
  /// The host's threads work on its memory.
  bool IsDirect = true;

private:
  std::optional<bool> IsCpu;
};

class Buffer {
public:
  Buffer() = default;
  /// Its address equals \p Like modulo the width of a vector, or of a page if
  /// it is large and the host's threads work on it. Ends the job if there is no
  /// room.
  Buffer(int On, size_t Size, std::string_view Name, intptr_t Like = 0);

  char *bytes() const { return Memory ? Bytes.bytes() : nullptr; }
  size_t size() const { return Memory ? Bytes.size() : 0; }
  int device() const { return Memory ? Memory->Device : runtime::Host; }
  /// Has it hold \p Size bytes on the device \p On, at the cost of its
  /// contents.
  void reserve(int On, size_t Size, std::string_view Name);

private:
  struct Release {
    void operator()(runtime::Block *Old) const;
  };
  std::unique_ptr<runtime::Block, Release> Memory;
  Range Bytes;
};

/// Memory with a layout, on a device or the Host.
struct Place {
  Layout In;
  int Device = runtime::Host;

  /// Where \p Part starts, if it is one run of bytes on \p On. Otherwise null.
  char *runOf(const Box &Part, int On = runtime::Host) const {
    const Range Bytes = In.bytesOf(Part);
    return Device == On && Bytes.size() == Part.volume() ? Bytes.bytes()
                                                         : nullptr;
  }
};

/// Boxes that are scattered on a device are packed there by one kernel, and
/// cross together. No two of the copies may depend on each other.
class Copies {
public:
  /// \p Name is for profiles, and has to last.
  void add(const Place &To, const Place &From, const Box &Part,
           std::string_view Name);
  /// Until this, some may not have happened.
  void finish();

private:
  struct Staged {
    looplift_split_copy OnHost, OnDevice;
  };
  void stage(const Place &To, const Place &From, const Box &Part);

  std::vector<looplift_split_copy> WithinDevice;
  std::vector<Staged> Crossing;
  bool CrossesToHost = false;
  size_t CrossingBytes = 0;
  int OnDevice = runtime::Host;
  std::string_view Label;
};

} // namespace looplift::mpi

#endif
