// What makes a loop parallel although its iterations share a variable. Each
// function gives nothing unless the loop is of its kind. The model views the
// loop inside its loops.
#ifndef LOOPLIFT_ANALYSIS_IDIOMS_H
#define LOOPLIFT_ANALYSIS_IDIOMS_H

#include "Model.h"
#include "looplift/Analysis/Parallelism.h"

namespace looplift {

using Accesses = std::vector<const Stmt *>;

inline const Access &accessOf(const Stmt *S) { return *S->as<Access>(); }
inline bool isWrite(const Stmt *S) { return accessOf(S).IsWrite; }
/// Whether the value of \p E depends on what the loop of \p M reads.
bool isData(const Expr &E, const Model &M);
/// Whether a local that takes the name of \p V is all that \p L then uses.
bool canShadow(const Variable &V, const Stmt &L);

// EarlyExits.cpp
/// Why the iterations after the first exit of \p L cannot run as well.
std::optional<Reason> whyNoSearch(const Stmt &L, const LoopFacts &Facts,
                                  Model &M);

// Selections.cpp
std::optional<Selection> asSelection(const Variable &V, const Accesses &Uses,
                                     const Stmt &L);

// Compaction.cpp
std::optional<Compaction> asCompaction(const Variable &Count,
                                       const Accesses &Uses, const Stmt &L);
/// Whether \p L never reads what its writes to shared arrays replace.
bool onlyStores(const Stmt &L, const LoopFacts &Facts);
/// Whether \p L, with \p Facts, can run once to count and again to store.
bool canRunTwice(const Stmt &L, const LoopFacts &Facts);

// Privatization.cpp
bool isFirstPrivate(const Variable &V, const Accesses &Uses, const Stmt &L,
                    bool IsLive, Model &M);
/// Adds to \p Requires what the guard has to test.
std::optional<WorkArray> asWorkArray(const Variable &V, const Accesses &Uses,
                                     const Stmt &L, bool IsLive, Model &M,
                                     std::vector<Expr> &Requires);

// IndexSets.cpp
/// Whether \p Uses look like the members of a set: a list of indices, or ranges
/// that are worked out for each iteration.
bool isWorthInspecting(const Accesses &Uses, const Stmt &L);

} // namespace looplift

#endif
