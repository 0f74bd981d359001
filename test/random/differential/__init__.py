"""Generates random regions, and compares each with its translation.

From the parts to the whole:
  layouts     how an array is declared and subscripted; a new spelling is a class here
  model       the state of one region while it is generated
  loops       loop headers, and guards that narrow their counters
  subscripts  subscripts, with the range that each can reach
  values      array accesses, expressions and conditions
  reductions  updates that give the same bits in any order
  nests       loop nests, parallel or not
  host        the statements between nests, and the time loop
  calls       the sizes and the aliasing of each call
  region      one function, and the table that harness.c calls it by
  program     many regions in one file
  checking    translates, builds, runs and compares
  cli         options and the report

Three rules keep programs well defined and their results exact. Each subscript states its range,
and buffers are sized from those. No expression exceeds its operands by more than a constant, so
nothing overflows. Whatever may be reordered is an integer or a small multiple of 1/8.
"""
