// How much of a program is translated without pragmas of ours.
#ifndef LOOPLIFT_IR_AUTOOFFLOAD_H
#define LOOPLIFT_IR_AUTOOFFLOAD_H

#include "looplift/IR/Source.h"
#include <map>
#include <set>

namespace looplift {

struct AutoOffload {
  /// Regions are found wherever the work outweighs the copies.
  bool Auto = false;
  /// The user's OpenMP loops become kernels, and get regions around them.
  bool FromOpenMP = false;

  bool any() const { return Auto || FromOpenMP; }
};

/// Why one of the user's OpenMP constructs stays as it is.
struct Objection {
  enum class Kind : std::uint8_t {
    /// It could be converted, with no gain.
    ByChoice,
    Obstacle,
    /// Its threads store to one element, perhaps all the same value.
    Collision,
    Race,
  };
  Kind Is = Kind::Obstacle;
  Reason Why;
  /// Where the loop to blame starts; 0 for all loops of the construct.
  unsigned At = 0;
};

/// Module::HeaderPath, and an offset.
using FilePlace = std::pair<std::string, unsigned>;

/// What planning a source file has shown, for lowering it again.
struct InferenceFeedback {
  /// By the construct's first directive.
  std::map<FilePlace, Objection> LeftAlone;
  /// Inferred regions under which the functions that they call launch nothing.
  std::set<FilePlace> Unfollowed;
  /// The bodies of functions whose regions go around their calls instead.
  std::set<FilePlace> Hoisted;

  size_t size() const {
    return LeftAlone.size() + Unfollowed.size() + Hoisted.size();
  }
};

} // namespace looplift

#endif
