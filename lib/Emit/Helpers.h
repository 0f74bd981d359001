// The few C functions that a translation may need, emitted once at its top.
#ifndef LOOPLIFT_LIB_EMIT_HELPERS_H
#define LOOPLIFT_LIB_EMIT_HELPERS_H

#include "looplift/Emit/Emit.h"
#include <map>
#include <set>
#include <string>

namespace looplift {

struct Helpers {
  Probes Probing = Probes::None;
  bool instruments() const { return Probing >= Probes::Events; }
  bool checks() const { return Probing == Probes::Checks; }
  bool Junk = false, CheckRows = false;
  bool Span = false, Apart = false, Cover = false, Join = false, Borrow = false;
  bool Rows = false, BorrowRows = false, Point = false;
  bool Follow = false, Keeper = false, Launch = false, LaunchRows = false,
       Owner = false, Free = false, Mirror = false, Exit = false;
  bool Twins = false, TwinnedRows = false, Claims = false;
  bool See = false, Clip = false, Recall = false;
  bool Scaled = false, Values = false, Errors = false, Raise = false,
       Panels = false;
  /// The translation holds the offsets of members as numbers.
  bool Offsets = false;
  bool Trial = false, TrialRows = false, Teams = false;
  bool Extremes = false, Threads = false, Vectors = false, Boxes = false,
       TeamNumbers = false, Cached = false, Aligned = false;
  bool Lanes = false, Builtins = false, Abs = false, Assert = false,
       Complex = false;
  bool Room = false, KeptRoom = false, RowsRoom = false;
  /// Set if there are size tests.
  std::optional<Prices> Costs;
  bool Splits = false, RankDevice = false;
  bool KeptGains = false, Elements = false;
  /// Set if a time loop is blocked.
  long TileBytes = 0;
  /// Some are called only under one compiler.
  bool MayBeUnused = false;
  /// The linker's names of functions that use the keeper: those of other files
  /// that are called here, and those of this file that others call.
  std::set<std::string> Expected, Offered;
  /// Directives that declare reductions, by a name for each.
  std::map<std::string, std::string> Reductions;
  /// These are C++.
  bool Member = false, StandIn = false, Zero = false, Capture = false,
       Untrivial = false, OwnerCxx = false;

  /// The definitions of those in use, valid as C89 and as C++. With \p Guarded,
  /// each is skipped if another file has given it.
  std::string text(bool Guarded) const;
};

/// The function whose presence says that \p Symbol uses the keeper.
std::string markerName(const std::string &Symbol);

} // namespace looplift

#endif
