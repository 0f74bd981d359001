// The ranks of a program that was translated with --mpi. They all run the same
// code, so one that waits for ever has met a rank that went another way.
#ifndef LOOPLIFT_RUNTIME_MPI_WORLD_H
#define LOOPLIFT_RUNTIME_MPI_WORLD_H

#include "profile/Events.h"
#include <array>
#include <list>
#include <mpi.h>
#include <mutex>
#include <span>
#include <vector>

namespace looplift::mpi {

/// What LOOPLIFT_MPI_COUNTS prints.
struct Counts {
  uint64_t Launches = 0, Passes = 0, Packs = 0;
  uint64_t Messages = 0, SentBytes = 0, GatheredBytes = 0;
  uint64_t DeviceBytes = 0, MostDeviceBytes = 0;
};

using Requests = std::vector<MPI_Request>;

class World {
public:
  /// Starts MPI, if this is the first call.
  static World &get();

  int rank() const { return Rank; }
  int size() const { return Size; }

  /// Each step that all ranks take together starts with this. \p What and
  /// \p Amount must be the same on all of them.
  void step(uint64_t What, uint64_t Amount);

  void send(const char *Bytes, size_t Count, int To, Requests &Into);
  void receive(char *Bytes, size_t Count, int From, Requests &Into);
  void broadcast(char *Bytes, size_t Count, int From, Requests &Into);
  /// Gives all ranks the least of each value. It serves no pager meanwhile.
  void takeLeast(std::span<long> Values);
  MPI_Comm newCommunicator();

  /// Any thread may fault, and they take turns at MPI.
  static inline std::recursive_mutex Turn;
  /// While one exists, its thread has MPI to itself, and all messages go
  /// through another communicator. They are no steps, and waits serve nothing
  /// else.
  class Aside {
  public:
    explicit Aside(MPI_Comm Through);
    Aside(const Aside &) = delete;
    ~Aside();

  private:
    std::lock_guard<std::recursive_mutex> Guard{Turn};
    MPI_Comm Usual;
  };

  /// Each is a step of its own. The first returns once all ranks have come to
  /// it, the second gives all the bytes of rank 0, and the third tells whether
  /// all have said \p Yes.
  void meet(std::string_view Purpose);
  void share(void *Bytes, size_t Count, std::string_view Purpose);
  bool agree(bool Yes, std::string_view Purpose);
  /// Whether this thread can take a step now.
  bool canMeetHere() const;
  bool isInChild() const;

  /// Lets MPI make progress. Empties \p Pending if all of it is complete.
  static bool test(Requests &Pending);
  /// It is the fence "looplift::<Purpose>".
  void wait(Requests &Pending, std::string_view Purpose);

  /// Leaves the job, as this process is about to end.
  void end(int Status);
  /// Ends all ranks.
  [[noreturn]] void abort(const std::string &Message, int Status = 1) const;

  Counts Counted;
  /// The kernel at hand, or the last one.
  runtime::Site Where;
  /// These run before MPI ends, in this order.
  std::function<void()> AfterAllWork, AtEnd;
  /// Runs again and again in a wait that is not short.
  std::function<void()> WhileWaiting;

private:
  /// What a rank tells its two neighbours when it has waited long, or exits.
  struct Progress {
    uint64_t Steps = 0, Hash = 0, HasEnded = 0;
  };

  World();
  void tellNeighbours(bool HasEnded);
  void hearNeighbours();
  void printCounts() const;

  /// Ranks that disagree must not mix their collective calls with the last one.
  MPI_Comm Ranks = MPI_COMM_NULL, Ending = MPI_COMM_NULL;
  /// The messages to the neighbours that are still under way.
  std::list<std::pair<Progress, Requests>> Told;
  /// A signal's handler may exit in the middle of a wait.
  bool IsWaiting = false;
  static inline thread_local bool IsAside = false;
  int Rank = 0, Size = 1;
  pthread_t Thread;
  pid_t Process;
  Progress Own;
  std::array<uint64_t, 4096> Hashes = {};
  std::array<Progress, 2> Heard;
};

/// Leaves standard output and error to rank 0, and gives all ranks its input.
void shareStreams(const World &All);
/// Leaves it to rank 0 to change files, and to run commands.
void shareFiles(const World &All);
/// Prints the last that the program has tried to say on this rank.
void showWithheldErrors();

} // namespace looplift::mpi

#endif
