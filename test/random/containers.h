// The classes that generated C++ programs spell their arrays with, and the
// copies between them and the buffers of harness.c.
#ifndef CONTAINERS_H
#define CONTAINERS_H

#include "harness.h"

#include <utility>
#include <vector>

// Points into a buffer, so two of them can overlap.
template <class T> class View {
public:
  View() = default;
  View(T *cells, const shape &s)
      : cells_(cells), pitch_(s.pitch), plane_(s.plane),
        extent_{s.extent[0], s.extent[1], s.extent[2]} {}

  T &operator()(long i) const { return cells_[i]; }
  T &operator()(long i, long j) const { return cells_[i * pitch_ + j]; }
  T &operator()(long i, long j, long k) const {
    return cells_[i * plane_ + j * pitch_ + k];
  }
  template <class... Index> T &at(Index... index) const {
    return (*this)(index...);
  }
  int extent(int dimension) const { return extent_[dimension]; }
  void swap(View &other) { std::swap(*this, other); }

private:
  T *cells_ = nullptr;
  int pitch_ = 0, plane_ = 0, extent_[3] = {};
};

// Owns its cells.
template <class T> class Grid {
public:
  Grid() = default;
  Grid(const T *cells, const shape &s)
      : cells_(cells, cells + s.length), pitch_(s.pitch), plane_(s.plane),
        outer_(s.extent[0]), middle_(s.extent[1]), inner_(s.extent[2]) {}

  T &operator()(int i) { return cells_[i]; }
  T &operator()(int i, int j) { return cells_[index(i, j)]; }
  T &operator()(int i, int j, int k) { return cells_[index(i, j, k)]; }
  const T &operator()(int i) const { return cells_[i]; }
  const T &operator()(int i, int j) const { return cells_[index(i, j)]; }
  const T &operator()(int i, int j, int k) const {
    return cells_[index(i, j, k)];
  }
  template <class... Index> T &at(Index... index) { return (*this)(index...); }
  template <class... Index> const T &at(Index... index) const {
    return (*this)(index...);
  }
  int extent(int dimension) const {
    return dimension == 0 ? outer_ : dimension == 1 ? middle_ : inner_;
  }
  auto begin() { return cells_.begin(); }
  auto end() { return cells_.end(); }
  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }
  void swap(Grid &other) {
    cells_.swap(other.cells_);
    std::swap(pitch_, other.pitch_);
    std::swap(plane_, other.plane_);
    std::swap(outer_, other.outer_);
    std::swap(middle_, other.middle_);
    std::swap(inner_, other.inner_);
  }

private:
  int index(int i, int j) const { return i * pitch_ + j; }
  int index(int i, int j, int k) const { return i * plane_ + index(j, k); }

  std::vector<T> cells_;
  int pitch_ = 0, plane_ = 0, outer_ = 0, middle_ = 0, inner_ = 0;
};

template <class T> using Rows = std::vector<std::vector<T>>;
template <class T> using Planes = std::vector<Rows<T>>;

inline std::vector<int> index_vector(const int *values) {
  return std::vector<int>(values, values + INDEX_COUNT);
}

template <class T> std::vector<T> vector_of(const T *cells, const shape &s) {
  return std::vector<T>(cells, cells + s.length);
}

template <class T>
Rows<T> rows_of(const T *cells, const shape &s, int dimension = 0) {
  Rows<T> rows(s.extent[dimension]);
  for (auto &row : rows) {
    row.assign(cells, cells + s.extent[dimension + 1]);
    cells += &row == &rows.back() ? 0 : s.pitch;
  }
  return rows;
}

template <class T> Planes<T> planes_of(const T *cells, const shape &s) {
  Planes<T> planes(s.extent[0]);
  for (long i = 0; i < s.extent[0]; i++)
    planes[i] = rows_of(cells + i * s.plane, s, 1);
  return planes;
}

template <class Range, class T>
void copy_out(const Range &range, T *cells, const shape &) {
  for (T value : range)
    *cells++ = value;
}

// Rows that wrap into each other in the buffer would hide each other's
// results, so each is printed too.
template <class T>
void copy_out(const Rows<T> &rows, T *cells, const shape &s) {
  for (long i = 0; i < static_cast<long>(rows.size()); i++) {
    if (s.pitch < static_cast<long>(rows[i].size()))
      report_cells("row", rows[i].data(), rows[i].size());
    copy_out(rows[i], cells + i * s.pitch, s);
  }
}

template <class T>
void copy_out(const Planes<T> &planes, T *cells, const shape &s) {
  for (long i = 0; i < s.extent[0]; i++)
    copy_out(planes[i], cells + i * s.plane, s);
}

#endif
