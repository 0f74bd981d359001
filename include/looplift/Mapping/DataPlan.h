// What is on the device when, and what moves.
#ifndef LOOPLIFT_MAPPING_DATAPLAN_H
#define LOOPLIFT_MAPPING_DATAPLAN_H

#include "looplift/Analysis/Footprint.h"
#include "looplift/Schedule/KernelPlan.h"

namespace looplift {

/// The part of an array that is on the device throughout a residency.
struct Section {
  /// The array, or the pointer that leads to it when the residency starts.
  const Variable *Array = nullptr;
  Footprint Mapped;
  bool CopiesIn = true, CopiesOut = false;
  /// A kernel writes it.
  bool IsWritten = false;
  /// Directives use a copy of the pointer, made when the residency starts.
  bool UsesCopy = false;
  /// The bounds, if one formula gives them throughout the residency.
  std::optional<Interval> Bounds;

  /// Whether Bounds is all of a declared array.
  bool isWholeArray() const;
  /// The first index, if it is the same whichever pieces are touched.
  std::optional<int64_t> constantFirst() const;
};

/// Two pieces of memory that must not overlap for the kernels to be right.
/// Each is a section, or else a scalar or the first element of a pointer.
struct Separation {
  const Variable *A = nullptr, *B = nullptr;
  /// The condition under which they may start at the same address instead.
  Expr MayBeSame;
};

struct Transfer {
  enum class Kind : std::uint8_t {
    /// Copy a range to the host, or to the device.
    Fetch,
    Store,
    /// Unmap everything: for good, or until Resume.
    Leave,
    Suspend,
    Resume,
  };
  Kind Is = Kind::Fetch;
  /// For a range: the array as it is named at that place.
  const Variable *Array = nullptr;
  /// Nothing for all of the array's section.
  std::optional<Piece> Range = {};
  /// The inner subscripts, if the range is one element.
  std::vector<Expr> Element = {};
  /// The range may reach past the section, or into another array's.
  bool NeedsClipping = false;
  std::string Why = {};
};

/// Transfers around host code. A run of jumps has only transfers before it.
struct HostStep {
  StmtRun Code;
  std::vector<Transfer> Before, After;
};

/// How a kernel finds the device's copy behind a pointer or array that it uses.
struct Capture {
  const Variable *Var = nullptr;
  /// The section that it leads into; null if the kernel maps it by itself.
  const Variable *Section = nullptr;
  /// What Var is an offset from, if it is not at the start of the array.
  const Variable *Base = nullptr;
  bool IsWritten = false;
  /// The kernel must name the section, since the variable alone does not lead
  /// into it, or since the kernel reduces into it.
  bool IsExplicit = false;
  /// The kernel gets a local pointer of the same name instead.
  bool IsShadowed = false;
};

struct Launch {
  const Kernel *Of = nullptr;
  std::vector<Capture> Captures;
};

/// A run of statements during which a set of arrays stays on the device.
struct Residency {
  StmtRun Code;
  /// If any of these fails at the start, the user's own code runs instead.
  std::vector<Expr> Guard;
  std::vector<Separation> Separations;
  std::vector<Section> Sections;
  /// Sections may overlap, which OpenMP allows only inside a common mapping.
  bool MayOverlap = false;
  /// An exception may leave Code while the arrays are mapped.
  bool MayThrow = false;
  /// Outer steps come before the ones inside them.
  std::vector<HostStep> Steps;
  std::vector<Launch> Launches;
  /// Why it does not extend over the loop around it, if there is one.
  std::optional<Reason> WhyRepeated;

  const Section *section(const Variable *Array) const;
  bool isGuarded() const { return !Guard.empty() || !Separations.empty(); }
};

struct DataPlan {
  std::vector<Residency> Residencies;
  /// Kernels whose data cannot be mapped. The plan is void unless this is
  /// empty.
  Refusals Refused;
};

/// Covers the kernels of \p R with as few residencies as it can.
DataPlan planData(const Module &M, const Region &R, const KernelPlan &Kernels,
                  Solver &S);

} // namespace looplift

#endif
