// The C functions that a translation needs, emitted once at its top.
#ifndef LOOPLIFT_LIB_CODEGEN_HELPERS_H
#define LOOPLIFT_LIB_CODEGEN_HELPERS_H

#include "looplift/CodeGen/CodeGen.h"
#include <map>
#include <set>
#include <string>

namespace looplift {

/// A file of runtime/embedded.
enum class Helper : std::uint8_t {
#define HELPER(Name, ...) Name,
#include "embedded/Helpers.def"
};

/// Valid as C89 and as C++, unless it is only for C++.
const char *textOf(Helper Which);

class Helpers {
public:
  /// Also adds those that it needs.
  void add(Helper Which);
  void addIf(bool IsNeeded, Helper Which) {
    if (IsNeeded)
      add(Which);
  }
  bool has(Helper Which) const { return InUse.contains(Which); }
  bool instruments() const { return Probing >= Probes::Events; }
  bool checks() const { return Probing == Probes::Checks; }

  /// The definitions of those in use. With \p Guarded, each is skipped if
  /// another file has given it.
  std::string text(bool Guarded) const;

  Probes Probing = Probes::None;
  /// The translation holds the offsets of members as numbers.
  bool Offsets = false;
  /// Set if there are size tests.
  std::optional<Prices> Costs;
  bool Splits = false;
  /// Some are called only under one compiler.
  bool MayBeUnused = false;
  /// The linker's names of functions that use the data manager: those of other
  /// files that are called here, and those of this file that others call.
  std::set<std::string> Expected, Offered;
  /// Directives that declare reductions, by a name for each.
  std::map<std::string, std::string> Reductions;

private:
  std::set<Helper> withImplied() const;

  std::set<Helper> InUse;
};

/// The function whose presence says that \p Symbol uses the data manager.
std::string markerName(const std::string &Symbol);

} // namespace looplift

#endif
