/* Added by looplift: blocks of several time steps, in tiles that fit a thread's share of the cache. */
/* The rows, or the columns, of a blocked time loop. Each step shifts them by `slope`, and the last
   statement of a step by `lead` more. */
typedef struct { long first, end, slope, lead; } looplift_axis;
typedef struct { long steps, parts, height, width; } looplift_sizes;
__attribute__((unused)) static long looplift_reach(looplift_axis a, long steps) { return (steps - 1) * a.slope + a.lead; }
/* Takes as many steps at once as leave a tile of at least `least` columns in `room` bytes. Where
   `steps` or `room` is 0, it is chosen here. No steps at all means that the threads lack rows. */
__attribute__((unused)) static looplift_sizes looplift_choose(looplift_axis rows, looplift_axis columns, long least, double bytes,
                                      long steps, long room) {
  const long all_rows = rows.end - rows.first, all_columns = columns.end - columns.first;
  looplift_sizes s = {0, 0, 0, 0};
  long cells, share;
  if (all_rows <= 0 || all_columns <= 0) return s;
  s.parts = looplift_threads();
  room = room ? room : LOOPLIFT_TILE_BYTES;
  cells = (long)((double)room / (bytes / (double)all_rows / (double)all_columns + 1));
  /* Data that is in the cache anyway only saves barriers, so little of it may change threads. */
  share = steps || bytes > (double)room * (double)s.parts ? 2 : 6;
  for (s.steps = steps ? steps : 16; s.steps > 0; s.steps /= 2) {
    const long live = looplift_reach(rows, s.steps + 1) + rows.slope + 1;
    const long wanted = looplift_min(all_columns, looplift_max(least, looplift_reach(columns, s.steps)));
    s.width = looplift_max(cells / live, wanted);
    s.height = looplift_max(LOOPLIFT_LEAST_HEIGHT, (cells / looplift_min(s.width, all_columns) - live) / 8);
    if (share != 2) s.width = all_columns, s.height = looplift_min(s.height, 32);
    if (s.width >= all_columns) s.width = all_columns + looplift_reach(columns, s.steps);
    if ((s.steps == 1 ? 2 : share) * looplift_reach(rows, s.steps) < all_rows / s.parts &&
        (steps || s.steps == 1 || cells / live >= wanted))
      break;
  }
  return s;
}
/* One thread's way through its part of the rows, which shrinks with each step; or through the wedge
   where the part starts, which grows. The first and the last wedge are halves, and one thread takes both. */
typedef struct { looplift_axis rows, columns; long steps, height, width, grows, low, high, row, column; } looplift_tile;
__attribute__((unused)) static void looplift_first_tile(looplift_tile *t, long part, long parts) {
  const long all = t->rows.end - t->rows.first;
  t->low = t->rows.first + all * part / parts;
  t->high = t->grows ? t->low : t->rows.first + all * (part + 1) / parts;
  t->row = t->low - t->height, t->column = t->columns.first;
}
__attribute__((unused)) static int looplift_next_tile(looplift_tile *t) {
  t->row += t->height;
  if (t->row >= t->high + 2 * t->grows * looplift_reach(t->rows, t->steps)) t->row = t->low, t->column += t->width;
  if (t->column < t->columns.end + looplift_reach(t->columns, t->steps)) return 1;
  if (!t->grows || t->low != t->rows.first) return 0;
  t->row = t->low = t->high = t->rows.end, t->column = t->columns.first;
  return 1;
}
/* What a tile has of [first, end), in one statement of one of its steps. */
typedef struct { long first, end; } looplift_stretch;
__attribute__((unused)) static looplift_stretch looplift_tile_rows(const looplift_tile *t, long step, long lead, long first, long end) {
  const long shift = step * t->rows.slope + lead, inset = t->grows ? -shift : shift;
  looplift_stretch r;
  r.first = looplift_max(first, looplift_max(t->low + inset, t->row - shift));
  r.end = looplift_min(end, looplift_min(t->high - inset, t->row + t->height - shift));
  if (step < 0 || r.first >= r.end) r.first = r.end = 0;
  return r;
}
__attribute__((unused)) static looplift_stretch looplift_tile_columns(const looplift_tile *t, long step, long lead, long first, long end) {
  const long start = t->column - (step * t->columns.slope + lead);
  looplift_stretch r;
  r.first = looplift_max(first, start), r.end = looplift_min(end, start + t->width);
  if (r.first >= r.end) r.first = r.end = 0;
  return r;
}
