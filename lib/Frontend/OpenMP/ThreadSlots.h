// Threads that leave their results in a local array, one element for each:
//
//   const int threads = omp_get_max_threads();
//   double least[threads];
//   #pragma omp parallel
//   { const int own = omp_get_thread_num(); ... least[own] = ...; }
//   for (int t = 1; t < threads; t++) ... least[t] ...
//
// The function means the same on one thread, since it tells nobody their
// number.
#ifndef LOOPLIFT_LIB_FRONTEND_OPENMP_THREADSLOTS_H
#define LOOPLIFT_LIB_FRONTEND_OPENMP_THREADSLOTS_H

#include "Syntax/OpenMPSyntax.h"

namespace looplift {

struct ThreadSlots {
  std::vector<const clang::VarDecl *> Arrays;
  /// The calls of omp_get_max_threads() and of omp_get_thread_num().
  const clang::Expr *Count = nullptr, *Number = nullptr;
};

/// The slots of \p Team, if the threads of \p In have no other use for their
/// numbers.
std::optional<ThreadSlots> findThreadSlots(const OMPDirective &Team,
                                           const clang::FunctionDecl &In);

} // namespace looplift

#endif
