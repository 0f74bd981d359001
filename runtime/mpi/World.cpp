#include "mpi/World.h"
#include "core/DeviceMemory.h"
#include "core/OpenMP.h"
#include "mpi/Callers.h"
#include "mpi/Pager.h"
#include "mpi/Settings.h"
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <sys/resource.h>
#include <unistd.h>

namespace looplift::mpi {

/// The tags of Progress are this and the next, for the two directions.
constexpr int DataTag = 0, ProgressTag = 1;
/// MPI counts in int.
constexpr size_t LargestPart = size_t{1} << 30;
constexpr int64_t Second = 1000000000;

World &World::get() {
  static World *const All = new World;
  return *All;
}

/// Spreads the ranks of a node over its devices, unless the user has chosen.
static void chooseDevice(MPI_Comm Ranks) {
  MPI_Comm Node = MPI_COMM_NULL;
  int Local = 0;
  MPI_Comm_split_type(Ranks, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &Node);
  MPI_Comm_rank(Node, &Local);
  MPI_Comm_free(&Node);
  if (std::getenv("OMP_DEFAULT_DEVICE") || std::getenv("LOOPLIFT_DEVICE"))
    return;
  // LLVM's runtime cannot count before it is started.
  if (__tgt_rtl_init)
    __tgt_rtl_init();
  if (const int Count = tuning::deviceCount(); Count > 1)
    omp_set_default_device(Local % Count);
}

World::World() : Thread(pthread_self()), Process(getpid()) {
  int Provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &Provided);
  MPI_Comm_dup(MPI_COMM_WORLD, &Ranks);
  MPI_Comm_dup(MPI_COMM_WORLD, &Ending);
  MPI_Comm_rank(Ranks, &Rank);
  MPI_Comm_size(Ranks, &Size);
  chooseDevice(Ranks);
  on_exit(
      [](int Status, void *All) {
        std::fflush(nullptr);
        static_cast<World *>(All)->end(Status);
      },
      this);
  at_quick_exit([] { get().end(0); });
}

void World::abort(const std::string &Message, int Status) const {
  const runtime::OwnFiles OfThisRank;
  std::fflush(nullptr);
  showWithheldErrors();
  runtime::reportError("rank " + std::to_string(Rank) + ": " + Message);
  // The launcher ends the job if a rank dies, too.
  if (pthread_equal(Thread, pthread_self()))
    MPI_Abort(MPI_COMM_WORLD, Status);
  LOOPLIFT_REAL(_exit)(Status);
  std::abort();
}

void World::step(uint64_t What, uint64_t Amount) {
  if (IsAside)
    return;
  if (!pthread_equal(Thread, pthread_self()))
    abort("with --mpi, only the program's first thread can run regions");
  constexpr uint64_t Prime = 0x100000001b3;
  Own.Hash = (((Own.Hash ^ What) * Prime) ^ Amount) * Prime + 1;
  Hashes[++Own.Steps % Hashes.size()] = Own.Hash;
}

template <typename F>
static void inParts(size_t Count, Requests &Into, F Post) {
  const std::lock_guard Guard(World::Turn);
  for (size_t Done = 0; Done < Count; Done += LargestPart)
    Post(Done, static_cast<int>(std::min(Count - Done, LargestPart)),
         &Into.emplace_back());
}

void World::send(const char *Bytes, size_t Count, int To, Requests &Into) {
  inParts(Count, Into, [&](size_t At, int Part, MPI_Request *Request) {
    MPI_Isend(Bytes + At, Part, MPI_BYTE, To, DataTag, Ranks, Request);
  });
}

void World::receive(char *Bytes, size_t Count, int From, Requests &Into) {
  inParts(Count, Into, [&](size_t At, int Part, MPI_Request *Request) {
    MPI_Irecv(Bytes + At, Part, MPI_BYTE, From, DataTag, Ranks, Request);
  });
}

void World::broadcast(char *Bytes, size_t Count, int From, Requests &Into) {
  inParts(Size > 1 ? Count : 0, Into,
          [&](size_t At, int Part, MPI_Request *Request) {
            MPI_Ibcast(Bytes + At, Part, MPI_BYTE, From, Ranks, Request);
          });
}

void World::takeLeast(std::span<long> Values) {
  const std::lock_guard Guard(Turn);
  MPI_Allreduce(MPI_IN_PLACE, Values.data(), static_cast<int>(Values.size()),
                MPI_LONG, MPI_MIN, IsAside ? Ranks : Ending);
}

MPI_Comm World::newCommunicator() {
  MPI_Comm New = MPI_COMM_NULL;
  MPI_Comm_dup(Ranks, &New);
  return New;
}

World::Aside::Aside(MPI_Comm Through)
    : Usual(std::exchange(get().Ranks, Through)) {
  IsAside = true;
}

World::Aside::~Aside() {
  get().Ranks = Usual;
  IsAside = false;
}

void World::meet(std::string_view Purpose) {
  step('m', 0);
  Requests Pending(1);
  {
    const std::lock_guard Guard(Turn);
    MPI_Ibarrier(Ranks, Pending.data());
  }
  wait(Pending, Purpose);
}

bool World::agree(bool Yes, std::string_view Purpose) {
  step('a', 0);
  Requests Pending(1);
  {
    const std::lock_guard Guard(Turn);
    MPI_Iallreduce(MPI_IN_PLACE, &Yes, 1, MPI_C_BOOL, MPI_LAND, Ranks,
                   Pending.data());
  }
  wait(Pending, Purpose);
  return Yes;
}

void World::share(void *Bytes, size_t Count, std::string_view Purpose) {
  step('b', Count);
  Requests Pending;
  broadcast(static_cast<char *>(Bytes), Count, 0, Pending);
  wait(Pending, Purpose);
}

bool World::canMeetHere() const {
  return pthread_equal(Thread, pthread_self()) && !Own.HasEnded && !IsWaiting;
}

bool World::isInChild() const { return getpid() != Process; }

bool World::test(Requests &Pending) {
  if (Pending.empty())
    return true;
  const std::lock_guard Guard(Turn);
  int IsDone = 0;
  MPI_Testall(static_cast<int>(Pending.size()), Pending.data(), &IsDone,
              MPI_STATUSES_IGNORE);
  if (IsDone)
    Pending.clear();
  return IsDone != 0;
}

void World::tellNeighbours(bool HasEnded) {
  const std::lock_guard Guard(Turn);
  Own.HasEnded = HasEnded;
  // MPI need not buffer a message, however small, and a neighbour may not
  // listen until it ends.
  Told.remove_if([](auto &Each) { return test(Each.second); });
  auto &[Message, Pending] = Told.emplace_back(Own, Requests(2));
  for (const int Side : {0, 1})
    MPI_Isend(&Message, sizeof Message, MPI_BYTE,
              (Rank + (Side ? 1 : Size - 1)) % Size, ProgressTag + Side, Ranks,
              &Pending[Side]);
}

void World::hearNeighbours() {
  const std::lock_guard Guard(Turn);
  for (const int Side : {0, 1}) {
    const int From = (Rank + (Side ? Size - 1 : 1)) % Size;
    Progress &Other = Heard[Side];
    for (int HasCome = 1; HasCome;) {
      MPI_Iprobe(From, ProgressTag + Side, Ranks, &HasCome, MPI_STATUS_IGNORE);
      if (HasCome)
        MPI_Recv(&Other, sizeof Other, MPI_BYTE, From, ProgressTag + Side,
                 Ranks, MPI_STATUS_IGNORE);
    }
    const bool HasLeft = Other.HasEnded && Other.Steps < Own.Steps;
    if (HasLeft ||
        (Other.Steps <= Own.Steps && Own.Steps - Other.Steps < Hashes.size() &&
         Hashes[Other.Steps % Hashes.size()] != Other.Hash))
      abort("rank " + std::to_string(From) +
            (HasLeft ? " has exited early" : " has gone another way") +
            (Where.Name.empty()
                 ? ""
                 : ", near the kernel '" + std::string(Where.Name) + "'") +
            "; with --mpi, no branch may depend on clocks, process ids or "
            "errors that only one rank meets");
  }
}

void World::wait(Requests &Pending, std::string_view Purpose) {
  while (IsAside && !test(Pending))
    continue;
  if (test(Pending))
    return;
  IsWaiting = true;
  runtime::fence(Purpose, Where, runtime::Host, [&] {
    const int64_t Start = runtime::nanoseconds();
    int64_t Due = Start + Second;
    for (bool HasTold = false; !test(Pending);) {
      const int64_t Now = runtime::nanoseconds();
      if (WhileWaiting && Now > Start + (Second / 1000))
        WhileWaiting();
      if (Now < Due)
        continue;
      if (!std::exchange(HasTold, true))
        tellNeighbours(false);
      hearNeighbours();
      Due += Second / 10;
    }
  });
  IsWaiting = false;
}

void World::printCounts() const {
  const std::string Setting =
      runtime::environmentVariable("LOOPLIFT_MPI_COUNTS");
  rusage Usage = {};
  getrusage(RUSAGE_SELF, &Usage);
  if (!Setting.empty() && Setting != "0")
    dprintf(STDERR_FILENO,
            "looplift: rank %d of %d: launches %" PRIu64 ", messages %" PRIu64
            ", bytes sent %" PRIu64 ", bytes gathered %" PRIu64
            ", passes %" PRIu64 ", packing kernels %" PRIu64
            ", most host bytes %ld, most device bytes %" PRIu64 "\n",
            Rank, Size, Counted.Launches, Counted.Messages, Counted.SentBytes,
            Counted.GatheredBytes, Counted.Passes, Counted.Packs,
            1024 * Usage.ru_maxrss, Counted.MostDeviceBytes);
}

void World::end(int Status) {
  if (isInChild() || Own.HasEnded)
    return;
  // An error that all ranks meet lets rank 0 finish its message.
  const int64_t Due = runtime::nanoseconds() + (5 * Second);
  // Only the first thread may call MPI, and not from within MPI.
  if (!canMeetHere()) {
    if (Rank != 0)
      sleep(5);
    abort("it exits from another thread or from a signal's handler",
          Status != 0 ? Status : 1);
  }
  const runtime::OwnFiles OfThisRank;
  Requests Barrier;
  if (Size > 1) {
    const std::lock_guard Guard(Turn);
    tellNeighbours(true);
    MPI_Ibarrier(Ending, &Barrier.emplace_back());
  }
  Own.HasEnded = true;
  // MPI_Finalize() wants every message received, and every request complete.
  while (Size > 1 && !(test(Barrier) && Heard[0].HasEnded &&
                       Heard[1].HasEnded && Told.empty())) {
    if (Status != 0 && runtime::nanoseconds() > Due)
      abort("it exits with status " + std::to_string(Status) +
                ", and the others go on",
            Status);
    hearNeighbours();
    Told.remove_if([](auto &Each) { return test(Each.second); });
    if (WhileWaiting)
      WhileWaiting();
    usleep(200);
  }
  if (AfterAllWork)
    AfterAllWork();
  if (AtEnd)
    AtEnd();
  printCounts();
  MPI_Finalize();
}

static bool HasStarted = false;

/// Ahead of the program's own constructors, which may print.
[[gnu::constructor(102)]] static void start() {
  const World &All = World::get();
  HasStarted = true;
  settings();
  if (All.size() == 1)
    return;
  watchSignals();
  Pager::get().start();
  shareStreams(All);
  shareFiles(All);
}

} // namespace looplift::mpi

// NOLINTBEGIN(readability-*,bugprone-reserved-identifier)
extern "C" void _exit(int Status) {
  using namespace looplift::mpi;
  if (HasStarted && !looplift::runtime::OwnFiles::areInUse() &&
      (World::get().size() == 1 || caller() != Caller::Runtime))
    World::get().end(Status);
  LOOPLIFT_REAL(_exit)(Status);
  std::abort();
}
extern "C" void _Exit(int Status) noexcept { _exit(Status); }

/// The threads of MPI and of OpenMP would outlive the program's last one.
extern "C" void pthread_exit(void *Result) {
  using namespace looplift::mpi;
  if (HasStarted && World::get().canMeetHere() && !World::get().isInChild())
    World::get().abort("with --mpi, the program's first thread cannot end "
                       "before the others; join them, and return from main()");
  LOOPLIFT_REAL(pthread_exit)(Result);
  std::abort();
}
// NOLINTEND(readability-*,bugprone-reserved-identifier)
