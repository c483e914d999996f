/* Arrays of seeded numbers, and a report of a kernel's result and time. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

/* So many numbers between 0 and 1. */
static void *numbers(long count) {
  static unsigned seed = 1;
  double *cells = malloc(count * sizeof *cells);
  for (long at = 0; at < count; at++) {
    seed = seed * 1664525 + 1013904223;
    cells[at] = (seed >> 8) / 16777216.0;
  }
  return cells;
}

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec + time.tv_nsec / 1e9;
}

/* Prints a digest of the bits of `count` numbers, and the seconds since `start`. */
static void report(double start, const void *result, long count) {
  double seconds = now() - start;
  unsigned long digest = 0;
  for (long at = 0; at < count * (long)sizeof(double); at++)
    digest = digest * 131 + ((const unsigned char *)result)[at];
  printf("%lx %f\n", digest, seconds);
}
