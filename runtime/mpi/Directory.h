// Which rank has the right value of each byte. All ranks know every launch, so
// each works out what to send and what to expect without asking.
#ifndef LOOPLIFT_RUNTIME_MPI_DIRECTORY_H
#define LOOPLIFT_RUNTIME_MPI_DIRECTORY_H

#include "mpi/Plan.h"
#include "mpi/Slabs.h"
#include "mpi/World.h"
#include <deque>

namespace looplift::mpi {

/// Addresses differ between ranks, so whatever they do together goes by the
/// order in which arrays were first used.
class Directory {
public:
  Slabs Memory;

  /// Sends what others lack for \p Shares, and starts to receive the like.
  void exchange(const Plan &Shares, const std::vector<Operand> &Operands);
  bool isOnItsWay(Range R) const { return !Incoming.within(R).empty(); }
  /// Whether all has arrived. With \p Waits, it has afterwards.
  bool arrive(bool Waits);
  void finishSending();
  /// Notes who has written what.
  void launched(const Plan &Shares, const std::vector<Operand> &Operands);

  /// See looplift_split_lend.
  void lend(Range R, int Kinds, int Spared, int How);
  void discard(intptr_t Base);

private:
  struct Array {
    intptr_t Base = 0;
    Range Used;
    int Kind = 0;
    /// How often the host has asked for a part since the last launch.
    unsigned Visits = 0;
  };
  struct Message {
    Ranges Parts;
    /// Unless a single part is received in place.
    std::vector<char> Packed;
  };
  struct Sending {
    std::vector<char> Packed;
    Requests Pending;
  };

  void note(const Operand &Each);
  void sendTo(int Peer, const Share &Needs,
              const std::vector<Operand> &Operands);
  void gather(Range R);
  /// The host of each rank has \p R right, or has no use for it.
  void disown(Range R);

  std::vector<Array> Arrays;
  /// The last to write. The other bytes are right on all hosts.
  RangeMap Owners;
  /// By rank: the bytes of this one that it has been sent.
  std::map<int, RangeMap> Given;
  RangeMap Incoming;
  std::map<int, Message> Expected;
  Requests Receives;
  std::deque<Sending> Sends;
  std::vector<std::vector<char>> Spare;
};

} // namespace looplift::mpi

#endif
