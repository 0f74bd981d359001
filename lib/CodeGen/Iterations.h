// What a kernel does around each iteration where OpenMP's clauses fall short.
// An iteration gets locals that take the names of the user's variables, so its
// text stays as it is.
#ifndef LOOPLIFT_CODEGEN_ITERATIONS_H
#define LOOPLIFT_CODEGEN_ITERATIONS_H

#include "Orders.h"

namespace looplift {

class IterationWriter {
public:
  IterationWriter(const DataContext &In, const KernelLaunch &L);

  /// Turns \p Facts into what the directive needs.
  void editClauses(LoopFacts &Facts) const;
  /// It comes after all other edits, whose locals may use the names.
  void editBody(Edits &Text) const;
  /// Runs \p Body, the loops without their headers, under \p Directive.
  Code inChunks(const OmpDirective &Directive, const Code &Body) const;
  /// \p Results store what \p Launch has left in locals.
  Code around(const Code &Launch, const Code &Results) const;

  /// For the target construct.
  Clauses Maps;

private:
  /// Has the threads agree on the record for which \p Beats holds most.
  void reduceRecord(const std::string &Name, const Code &Fields,
                    const std::string &Beats);
  void induction(const Induction &Each);
  void selection(const Selection &Best);
  void workArrays();
  void compaction(const Compaction &Appends);
  void exits();
  Code runExit(const EarlyExit &Exit, size_t Number) const;

  const DataContext &In;
  const KernelLaunch &L;
  const Kernel &K;
  std::optional<Positions> Numbered;
  /// Locals of ours, and how they are reduced.
  std::deque<std::pair<Variable, ReductionOp>> Reduced;
  Code Before, After, Ending, ChunkStart, ChunkEnd;
  /// An iteration first reads the user's variables, and then hides them.
  Code Reads, Entry, Exit;
  std::vector<std::pair<Span, Code>> Wraps;
  /// What takes the place of an exit, and the fields for its elements.
  struct NotedExit {
    const EarlyExit *Of;
    std::string Notes;
    std::vector<std::string> Fields;
  };
  std::vector<NotedExit> Noted;
  MacroEdits InMacros;
};

} // namespace looplift

#endif
