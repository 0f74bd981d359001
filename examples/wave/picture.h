// Snapshots of a field.
#ifndef WAVE_PICTURE_H
#define WAVE_PICTURE_H

#include "grid.h"

/// Prints a coarse picture of the field, in characters.
void draw(const Grid<double> &field);

#endif
