"""Generates random regions, and compares each with its translation.

From the parts to the whole:
  layouts     how an array is declared and subscripted; a new spelling is a class here
  containers  layouts for tables of rows, vectors, and the classes of containers.h
  model       the state of one region while it is generated
  setting     the arrays and the idioms of a region; over half of the regions have no idiom
  loops       loop headers, tiled or not, and guards that narrow their counters
  subscripts  subscripts, with the range that each can reach
  indirection subscripts from index arrays and offset tables
  getters     reads through a function or a lambda
  values      array accesses, expressions and conditions
  reductions  updates that give the same bits in any order
  scatters    colliding sums through an index array
  sweeps      loops over the whole of a container
  nests       loop nests, parallel or not
  host        the statements between nests, and the time loop
  parts       statements moved into functions that the region calls
  calls       the sizes and the aliasing of each call
  functions   the function, method or template around a region, and its arguments
  region      one region, and the table that harness.c calls it by
  program     many regions in one file
  steps       time loops for temporal blocking
  chains      time loops whose launches are queued, from functions in two files
  blocks      more stages for those under --mpi: flat counters, windows, upwind choices and tables of tiles
  restructured  nests for fission, wavefronts, products, fusion and the forms of GPU kernels
  threads     time loops with OpenMP directives of their own
  hazards     loops that only a test keeps inside their arrays, and reductions of NaNs and zeros
  hostile     regions of those, with early exits, tight allocations and host threads
  solvers     those kinds, many in one file
  tuning      the same checks for variants and the tuner
  queueing    the same checks for chains
  ranks       the same checks for --mpi
  checking    translates, builds, runs and compares
  cli         options and the report

Three rules keep programs well defined and their results exact. Each subscript states its range,
and buffers are sized from those. No expression exceeds its operands by more than a constant, so
nothing overflows. Whatever may be reordered is an integer or a small multiple of 1/8.
"""
