// A 2-D wave with a source, receivers and snapshots, and its kernel in another
// file.
#ifndef SURVEY_SOLVER_H
#define SURVEY_SOLVER_H

enum { RECEIVERS = 8, SNAPSHOT_INTERVAL = 25 };

struct survey {
  int n;
  double *u, *previous;
  const double *courant2, *wavelet;
  int source, receiver[RECEIVERS];
  double *traces;  // RECEIVERS for each step
  double smoothed; // what the snapshots have come to
};

void solve(struct survey *s, int steps);
void advance(struct survey *s);
void listen(struct survey *s, int t);

// Stands for writing a file: it runs on the host, and reads all of the field.
static inline void snapshot(struct survey *s) {
  double mean = s->smoothed;
#pragma looplift serial
  for (int i = 0; i < s->n * s->n; i++)
    mean = 0.999 * mean + s->u[i];
  s->smoothed = mean;
}

#endif
