// The precision of a benchmark: -DREAL=float or -DREAL=double.

#ifndef BENCHMARKS_REAL_H
#define BENCHMARKS_REAL_H

#ifndef REAL
#define REAL double
#endif

typedef REAL real;

#endif
