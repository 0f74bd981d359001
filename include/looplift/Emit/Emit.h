// Writes plans into the source text. It decides nothing.
#ifndef LOOPLIFT_EMIT_EMIT_H
#define LOOPLIFT_EMIT_EMIT_H

#include "looplift/Mapping/DataPlan.h"

namespace looplift {

struct RegionPlan {
  const Region *Of = nullptr;
  KernelPlan Kernels;
  DataPlan Data;
};

/// The file with our pragmas taken out and OpenMP's put in. Every other byte
/// stays. With \p LineDirectives, the compiler sees the original's lines.
std::string emit(const Module &File, llvm::ArrayRef<RegionPlan> Plans,
                 bool LineDirectives);

/// `array[first:length]`, with the inner dimensions in full.
std::string sectionText(const std::string &Name, const Variable &Array,
                        const Interval &Bounds);

} // namespace looplift

#endif
