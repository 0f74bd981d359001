// How much of a program is translated without pragmas of ours.
#ifndef LOOPLIFT_IR_ADOPTION_H
#define LOOPLIFT_IR_ADOPTION_H

namespace looplift {

struct Adoption {
  /// Regions are found wherever the work outweighs the copies.
  bool Auto = false;
  /// The user's OpenMP loops become kernels, and get regions around them.
  bool FromOpenMP = false;

  bool any() const { return Auto || FromOpenMP; }
};

} // namespace looplift

#endif
