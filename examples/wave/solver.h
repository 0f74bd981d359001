// The wave equation on a square membrane whose edge is fixed.
#ifndef WAVE_SOLVER_H
#define WAVE_SOLVER_H

#include "grid.h"

class Solver {
public:
  /// Starts at rest, with a bump in the membrane.
  explicit Solver(int size);

  /// Takes a leapfrog step, which is second order in space and time.
  void step();
  /// Raises the membrane at one point.
  void push(int i, int j, double by);

  const Grid<double> &height() const { return current_; }

private:
  Grid<double> previous_, current_;
  /// The square of the local Courant number. A step is stable below 0.5.
  Grid<float> speed_;
};

#endif
