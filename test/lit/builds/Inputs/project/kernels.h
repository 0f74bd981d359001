#pragma once

#define FACTOR 2

inline void scale(double *a, int n) {
#pragma looplift offload
  for (int i = 0; i < n; i++)
    a[i] *= FACTOR;
}
