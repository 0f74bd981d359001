// The functions that are being expanded in place.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_CALLSTACK_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_CALLSTACK_H

#include "looplift/IR/Stmt.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/STLExtras.h"
#include <deque>

namespace looplift::lowering {

struct Frame {
  template <typename T> using Map = llvm::DenseMap<const clang::VarDecl *, T>;

  const clang::FunctionDecl *Function = nullptr;
  unsigned CallAt = 0;
  Place This;
  Map<Variable *> Locals;
  /// What references, and pointer parameters that never change, lead to.
  Map<Place> Bound;
  /// Integer parameters that are given a constant and never change.
  Map<Expr> Constants;
  /// A lambda that is taken as part of the region's own text.
  bool IsRestated = false;
  /// In any other lambda: the object that holds its captures.
  Place Closure;
  Stmt *Whole = nullptr;
  const Variable *Result = nullptr;
  std::vector<Place> Returned;
  /// The loops and switches around the code at hand, outermost first.
  std::vector<Stmt *> Breakable;
};

/// The first frame is that of the region itself.
class CallStack {
public:
  explicit CallStack(const clang::FunctionDecl &F) : Frames(1) {
    top().Function = &F;
  }

  Frame &top() { return Frames.back(); }
  const std::deque<Frame> &frames() const { return Frames; }
  bool inCallee() const { return Frames.size() > 1; }
  /// The call that the region's own text makes. Needs inCallee().
  const Frame &firstCall() const { return Frames[1]; }
  /// Whether the code at hand is text that a translation may edit.
  bool isSpelled() const { return !inCallee() || Frames.back().IsRestated; }
  bool isDeclaredInRegion(const clang::VarDecl &V) const {
    return Frames.front().Locals.contains(&V);
  }

  /// The innermost entry for \p V in one \p Table of the frames, or null.
  template <typename T>
  const T *find(Frame::Map<T> Frame::*Table, const clang::VarDecl &V) const {
    for (const Frame &Active : llvm::reverse(Frames))
      if (auto Found = (Active.*Table).find(&V); Found != (Active.*Table).end())
        return &Found->second;
    return nullptr;
  }
  const Place *boundTo(const clang::VarDecl &V) const {
    return find(&Frame::Bound, V);
  }

  /// Calls \p Visit on each loop around the code at hand.
  void forEachLoop(llvm::function_ref<void(Loop &)> Visit) const {
    for (const Frame &Active : Frames)
      for (Stmt *Around : Active.Breakable)
        if (Loop *L = Around->as<Loop>())
          Visit(*L);
  }

  /// Runs \p Body with \p Callee on top, and returns the frame as it ends.
  Frame call(Frame Callee, llvm::function_ref<void()> Body) {
    Frames.push_back(std::move(Callee));
    Body();
    Frame Done = std::move(top());
    Frames.pop_back();
    return Done;
  }
  /// Runs \p Body with \p Target as what a `break` ends.
  void breakable(Stmt &Target, llvm::function_ref<void()> Body) {
    top().Breakable.push_back(&Target);
    Body();
    top().Breakable.pop_back();
  }

private:
  std::deque<Frame> Frames;
};

} // namespace looplift::lowering

#endif
