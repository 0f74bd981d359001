// The messages ahead of one launch: one to and from each neighbour that lacks
// or has something.
#ifndef LOOPLIFT_RUNTIME_MPI_EXCHANGE_H
#define LOOPLIFT_RUNTIME_MPI_EXCHANGE_H

#include "mpi/Plan.h"
#include "mpi/World.h"

namespace looplift::mpi {

class Exchange {
public:
  /// Sends what others lack of \p Needs and of the patches of \p For, and
  /// starts to receive the like.
  void start(const Plan &For, const std::vector<Need> &Needs);
  bool awaits(const Field &F) const;
  bool isOver() const { return Incoming.empty() && Pending.empty(); }
  /// Whether all has arrived. With \p Waits, it has afterwards.
  bool arrive(bool Waits);
  /// Waits until all has been sent, and frees the buffers.
  void finish();

private:
  struct Message {
    Buffer Packed;
    Requests Pending;
  };
  void addHalo(const Need &Each, const Box &Part);
  Buffer takeBuffer(size_t Size);
  void receive();
  void send(const Plan &For);

  /// In the order of the peers.
  std::vector<Transfer> Incoming, Outgoing;
  std::vector<Buffer> Received, Spare;
  /// All that must be complete by the end of the launch.
  Requests Pending;
  std::deque<Message> Sent;
};

} // namespace looplift::mpi

#endif
