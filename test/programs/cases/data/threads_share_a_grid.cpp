// Two threads update different columns of one grid, and each reads its own when it ends.
// expect: launches>=1
// flags: -std=c++17 -pthread
#include "case.h"
#include <chrono>
#include <thread>
#include <unistd.h>
enum { ROWS = 40, COLS = 64 };
static double grid[ROWS][COLS], total[2];
static void work(int me, int steps, double (*u)[COLS]) {
  const int first = me * COLS / 2, end = first + COLS / 2;
#pragma looplift offload
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < ROWS; i++)
      for (int j = first; j < end; j++) u[i][j] += 1;
    usleep(100000); // Stands for a long step.
  }
  for (int i = 0; i < ROWS; i++)
    for (int j = first; j < end; j++) total[me] += u[i][j];
}
int main() {
  std::thread slow(work, 0, 30, grid);
  std::this_thread::sleep_for(std::chrono::seconds(1));
  std::thread fast(work, 1, 2, grid);
  slow.join(), fast.join();
  printf("%g %g\n", total[0], total[1]);
}
