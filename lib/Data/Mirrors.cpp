#include "Mirrors.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// The new container that the declaration \p Code makes, if there is just one.
static const Variable *declaredStorage(const Stmt &Code) {
  std::vector<const Variable *> Owned;
  unsigned Made = 0;
  walk(Code, [&](const Stmt &At) {
    if (const Declaration *D = At.as<Declaration>())
      llvm::append_range(Owned, D->Owns);
    Made += At.as<Effect>() && At.as<Effect>()->MakesContainer ? 1 : 0;
  });
  return Made == 1 && Owned.size() == 1 && Owned.front()->isInLibraryClass()
             ? Owned.front()
             : nullptr;
}

std::vector<Mirror> findMirrors(const RegionIndex &Index, const Stmt &Code) {
  std::vector<Mirror> Found;
  unsigned Uses = 0;
  const bool DoesMore = findIn(Code, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Effect *E = At.as<Effect>();
    if (A && (!A->At.isVariable() || A->IsRebinding))
      ++Uses;
    if (!E || !E->CopiesFrom)
      return E || At.as<Loop>() || At.as<Branch>() || jumpsOutOf(At, Code) ||
             At.isFollowedCall();
    const Mirror Own{E->CopiesFrom,
                     E->CopiesTo ? E->CopiesTo : declaredStorage(Code),
                     !E->CopiesTo};
    Found.push_back(Own);
    return E->IsOpaque || !Own.To || !Own.To->Bounds || !Own.From->Bounds ||
           !Index.staysInPlace(*Own.From, Code) ||
           !(Own.IsNew || Index.staysInPlace(*Own.To, Code)) ||
           Own.To->Type.Name != Own.From->Type.Name ||
           Own.To->Type.Name == "char" ||
           // A later copy must not resize what an earlier one has used.
           llvm::any_of(llvm::drop_end(Found), [&](const Mirror &Old) {
             return mayBeSame(*Old.To, *Own.To) ||
                    mayBeSame(*Old.From, *Own.To) ||
                    mayBeSame(*Old.To, *Own.From);
           });
  });
  if (DoesMore || !Code.Source || Uses != Found.size())
    Found.clear();
  return Found;
}

} // namespace looplift
