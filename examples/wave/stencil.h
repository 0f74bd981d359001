// The update of a wave field.
#ifndef WAVE_STENCIL_H
#define WAVE_STENCIL_H

#include "grid.h"

/// Turns `other` from the field before `current` into the one after it.
void leapfrog(const Grid<double> &current, const Grid<float> &speed,
              Grid<double> &other);

#endif
