// Structs of pointers in C: nested, passed to helpers, swapped whole and by member, and sometimes null.
// expect: launches>=18 to_device<=8*500*8 from_device<=6*500*8
#include "case.h"
typedef struct { int nx, ny; } Shape;
typedef struct { Shape shape; unsigned periodic : 1; double *cells; } Field;
typedef struct { Field *now, *next; const Field *source; double dt, *low, *high; } Model;
#define AT(f, i, j) (f)->cells[(i) * (f)->shape.ny + (j)]
static inline double laplacian(const Field *f, int i, int j) {
  return AT(f, i - 1, j) + AT(f, i + 1, j) + AT(f, i, j - 1) + AT(f, i, j + 1) - 4 * AT(f, i, j) + f->periodic;
}
static void advance(Model *m, int steps) {
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < m->now->shape.nx - 1; i++)
      for (int j = 1; j < m->now->shape.ny - 1; j++)
        AT(m->next, i, j) = AT(m->now, i, j) + m->dt * laplacian(m->now, i, j) + (m->source ? AT(m->source, i, j) : 0);
    Field *held = m->now;
    m->now = m->next;
    m->next = held;
  }
}
int main(void) {
  Field a = {{20, 25}, 1, filled(500, 1)}, b = {{20, 25}, 1, filled(500, 2)}, s = {{20, 25}, 0, filled(500, 3)};
  Model m = {&a, &b, &s, 0.1, filled(500, 4), filled(500, 5)};
  advance(&m, 5);
  m.source = NULL;
  advance(&m, 5), advance(NULL, 0);
#pragma looplift offload
  for (int t = 0; t < 8; t++) {
    for (int i = 1; i < 500; i++)
      m.high[i] = m.low[i - 1] + m.dt;
    double *held = m.low;
    m.low = m.high, m.high = held;
  }
  show("a", a.cells, 500), show("b", b.cells, 500), show("low", m.low, 500), show("high", m.high, 500);
}
