#include "looplift/IR/MpiCalls.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

// The macros only join string literals.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define IN "const void *in, int count, MPI_Datatype type, "
#define OUT "void *out, int room, MPI_Datatype kind, "
#define TO "int to, int tag, "
#define FROM "int from, int label, "
#define COMM "MPI_Comm comm"
#define STATUS ", MPI_Status *status"
#define REQUEST ", MPI_Request *request"
#define REQUESTS "int count, MPI_Request *requests, "
#define REDUCE                                                                 \
  "const void *in, void *out, int count, MPI_Datatype type, MPI_Op op, "
#define IN_PARTS                                                               \
  "const void *in, const int *counts, const int *starts, MPI_Datatype type, "
#define OUT_PARTS                                                              \
  "void *out, const int *rooms, const int *places, MPI_Datatype kind, "
#define ROOT "int root, "
#define SENDS "in = looplift_direct(in, count, type, to, LOOPLIFT_READ, 0);"
#define RECEIVES                                                               \
  "out = looplift_direct(out, room, kind, from, LOOPLIFT_WRITE, 0);"
#define OWN_STATUS                                                             \
  "MPI_Status own;if (status == MPI_STATUS_IGNORE) status = &own;"
#define RECEIVED "looplift_arrived(status);"
#define STARTS_SEND                                                            \
  "in = looplift_direct(in, count, type, to, LOOPLIFT_READ, 1);"
#define POSTED "looplift_posted(*request);"
#define READS "looplift_use(in, count, type, LOOPLIFT_READ);"
#define WRITES "looplift_use(out, room, kind, LOOPLIFT_WRITE);"
#define REDUCES READS "looplift_use(out, count, type, LOOPLIFT_WRITE);"
#define READS_ALL                                                              \
  "looplift_use(in, count * looplift_peers(comm), type, LOOPLIFT_READ);"
#define WRITES_ALL                                                             \
  "looplift_use(out, room * looplift_peers(comm), kind, LOOPLIFT_WRITE);"
#define READS_PARTS                                                            \
  "looplift_use_parts(in, counts, starts, type, looplift_peers(comm), "        \
  "LOOPLIFT_READ);"
#define WRITES_PARTS                                                           \
  "looplift_use_parts(out, rooms, places, kind, looplift_peers(comm), "        \
  "LOOPLIFT_WRITE);"
#define TARGETS "looplift_neighbours(comm, LOOPLIFT_READ)"
#define SOURCES "looplift_neighbours(comm, LOOPLIFT_WRITE)"
#define READS_NEAR "looplift_use(in, count * " TARGETS ", type, LOOPLIFT_READ);"
#define WRITES_NEAR                                                            \
  "looplift_use(out, room * " SOURCES ", kind, LOOPLIFT_WRITE);"
#define STARTS_NEAR                                                            \
  "looplift_start(out, room * " SOURCES ", kind, LOOPLIFT_WRITE);"
#define WRITES_NEAR_PARTS                                                      \
  "looplift_use_parts(out, rooms, places, kind, " SOURCES ", LOOPLIFT_WRITE);"
#define AT_ROOT "if (looplift_is_root(root, comm)) "
#define WAITS "looplift_waits(count, requests);", "looplift_waited();"
#define WAITS_FOR_ONE "looplift_waits(1, request);", "looplift_waited();"
// NOLINTEND(bugprone-macro-parentheses)

/// A message may be shorter than its room, so no call counts as overwriting.
static constexpr MpiCall Calls[] = {
    {"Send", IN TO COMM, SENDS},
    {"Ssend", IN TO COMM, SENDS},
    {"Bsend", IN TO COMM, SENDS},
    {"Rsend", IN TO COMM, SENDS},
    {"Recv", OUT FROM COMM STATUS, OWN_STATUS RECEIVES, RECEIVED},
    {"Sendrecv", IN TO OUT FROM COMM STATUS, OWN_STATUS SENDS RECEIVES,
     RECEIVED},
    {"Sendrecv_replace", OUT TO FROM COMM STATUS, WRITES},
    {"Isend", IN TO COMM REQUEST, STARTS_SEND, POSTED},
    {"Issend", IN TO COMM REQUEST, STARTS_SEND, POSTED},
    {"Ibsend", IN TO COMM REQUEST, STARTS_SEND, POSTED},
    {"Irsend", IN TO COMM REQUEST, STARTS_SEND, POSTED},
    {"Irecv", OUT FROM COMM REQUEST,
     "out = looplift_direct(out, room, kind, from, LOOPLIFT_WRITE, 1);",
     POSTED},
    {"Wait", "MPI_Request *request" STATUS, WAITS_FOR_ONE},
    {"Test", "MPI_Request *request, int *flag" STATUS, WAITS_FOR_ONE},
    {"Waitall", REQUESTS "MPI_Status *statuses", WAITS},
    {"Testall", REQUESTS "int *flag, MPI_Status *statuses", WAITS},
    {"Waitany", REQUESTS "int *index" STATUS, WAITS},
    {"Testany", REQUESTS "int *index, int *flag" STATUS, WAITS},
    {"Waitsome", REQUESTS "int *done, int *indices, MPI_Status *statuses",
     WAITS},
    {"Testsome", REQUESTS "int *done, int *indices, MPI_Status *statuses",
     WAITS},
    {"Bcast", OUT ROOT COMM,
     "looplift_use(out, room, kind, looplift_is_root(root, comm) ? "
     "LOOPLIFT_READ : LOOPLIFT_WRITE);"},
    {"Reduce", REDUCE ROOT COMM,
     READS AT_ROOT "looplift_use(out, count, type, LOOPLIFT_WRITE);"},
    {"Allreduce", REDUCE COMM, REDUCES},
    {"Scan", REDUCE COMM, REDUCES},
    {"Exscan", REDUCE COMM, REDUCES},
    {"Gather", IN OUT ROOT COMM, READS AT_ROOT WRITES_ALL},
    {"Allgather", IN OUT COMM, READS WRITES_ALL},
    {"Scatter", IN OUT ROOT COMM, AT_ROOT READS_ALL WRITES},
    {"Alltoall", IN OUT COMM, READS_ALL WRITES_ALL},
    {"Gatherv", IN OUT_PARTS ROOT COMM, READS AT_ROOT WRITES_PARTS},
    {"Allgatherv", IN OUT_PARTS COMM, READS WRITES_PARTS},
    {"Scatterv", IN_PARTS OUT ROOT COMM, AT_ROOT READS_PARTS WRITES},
    {"Alltoallv", IN_PARTS OUT_PARTS COMM, READS_PARTS WRITES_PARTS},
    {"Neighbor_allgather", IN OUT COMM, READS WRITES_NEAR},
    {"Neighbor_alltoall", IN OUT COMM, READS_NEAR WRITES_NEAR},
    {"Neighbor_allgatherv", IN OUT_PARTS COMM, READS WRITES_NEAR_PARTS},
    {"Neighbor_alltoallv", IN_PARTS OUT_PARTS COMM,
     "looplift_use_parts(in, counts, starts, type, " TARGETS
     ", LOOPLIFT_READ);" WRITES_NEAR_PARTS},
    {"Neighbor_alltoallw",
     "const void *in, const int *counts, const MPI_Aint *starts, const "
     "MPI_Datatype *types, "
     "void *out, const int *rooms, const MPI_Aint *places, const MPI_Datatype "
     "*kinds, " COMM,
     "looplift_use_typed_parts(in, counts, starts, types, " TARGETS
     ", LOOPLIFT_READ);"
     "looplift_use_typed_parts(out, rooms, places, kinds, " SOURCES
     ", LOOPLIFT_WRITE);"},
    {"Ineighbor_allgather", IN OUT COMM REQUEST, READS STARTS_NEAR, POSTED},
    {"Ineighbor_alltoall", IN OUT COMM REQUEST, READS_NEAR STARTS_NEAR, POSTED},
    {"Start", "MPI_Request *request", "looplift_restart(1, request);"},
    {"Startall", "int count, MPI_Request *requests",
     "looplift_restart(count, requests);"},
    {"Ibarrier", COMM REQUEST,
     "looplift_start(0, 0, MPI_BYTE, LOOPLIFT_WRITE);", POSTED},
    {"Ibcast", OUT ROOT COMM REQUEST,
     "looplift_start(out, room, kind, LOOPLIFT_WRITE);", POSTED},
    {"Ireduce", REDUCE ROOT COMM REQUEST,
     READS "looplift_start(out, looplift_is_root(root, comm) ? count : 0, "
           "type, LOOPLIFT_WRITE);",
     POSTED},
    {"Iallreduce", REDUCE COMM REQUEST,
     READS "looplift_start(out, count, type, LOOPLIFT_WRITE);", POSTED},
    {"Pack", IN "void *out, int room, int *position, " COMM,
     READS "looplift_use(out, room, MPI_BYTE, LOOPLIFT_WRITE);"},
    {"Unpack", "const void *in, int count, int *position, " OUT COMM,
     "looplift_use(in, count, MPI_BYTE, LOOPLIFT_READ);" WRITES},
};

const MpiCall *findMpiCall(llvm::StringRef Name) {
  if (!Name.consume_front("MPI_"))
    return nullptr;
  const MpiCall *Found = llvm::find_if(
      Calls, [&](const MpiCall &Each) { return Each.Name == Name; });
  return Found == std::end(Calls) ? nullptr : Found;
}

} // namespace looplift
