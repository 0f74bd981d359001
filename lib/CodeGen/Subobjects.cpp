// The locals that hold the values of members and of containers' pointers.
#include "Context.h"
#include "looplift/Schedule/Rewriting.h"

namespace looplift {

static Code define(const RegionContext &In, const Code &Users,
                   const std::set<const Variable *, ById> &Skipped,
                   const Kernel *Assigner) {
  const llvm::StringSet<> Names = freeNames(Users);
  Code Result;
  std::set<std::string> Layouts;
  for (const Variable &V : In.Of.variables()) {
    if (!V.Within || V.IsObject || !Names.contains(V.Name) || V.IsTemporary ||
        Skipped.contains(&V))
      continue;
    const Subobject &How = *V.Within;
    if (!How.Layout.empty() && Layouts.insert(How.Layout).second)
      Result += "static_assert(" + How.Layout +
                ", \"run looplift again for this class\");";
    // Clang would put the address in a constant pointer straight into a kernel.
    const bool IsConstant =
        V.Is == Variable::Kind::Scalar &&
        !(Assigner && llvm::is_contained(assignedIn(Assigner->loop()), &V));
    Result += declaration(V.Name, format("{0}{1} {2} = {3};",
                                         IsConstant ? "const " : "",
                                         In.File.IsCxx ? "auto" : "__auto_type",
                                         V.Name, How.Value));
  }
  return Result;
}

Code subobjectsFor(const RegionContext &In, const Code &Users) {
  return define(In, Users, {}, nullptr);
}

Code withSubobjects(const RegionContext &In, const Code &Body) {
  return scope(subobjectsFor(In, Body), Body);
}

Code changingSubobjectsFor(const DataContext &In, const Code &Users,
                           const Kernel *Assigner) {
  return define(In, Users, In.R.Steady, Assigner);
}

Code withChangingSubobjects(const DataContext &In, const Code &Body) {
  return scope(changingSubobjectsFor(In, Body), Body);
}

} // namespace looplift
