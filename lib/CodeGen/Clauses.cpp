// The clauses of a kernel's directive.
#include "Kernels.h"

namespace looplift {

LoopFacts withWholeObjects(const KernelLaunch &L) {
  LoopFacts Facts = L.Of->Facts;
  llvm::erase_if(Facts.Private,
                 [&](const Variable *V) { return L.isInOwnObject(*V); });
  llvm::erase_if(Facts.LastPrivate, [&](const LastValue &Last) {
    return L.isInOwnObject(*Last.Var);
  });
  llvm::erase_if(Facts.Reductions, [&](const Reduction &Sum) {
    return L.isInOwnObject(*Sum.At.Var);
  });
  for (const OwnObject &Own : L.OwnObjects)
    if (Own.Is == OwnObject::Kind::Private)
      Facts.Private.push_back(Own.Var);
    else if (Own.Is == OwnObject::Kind::LastPrivate)
      Facts.LastPrivate.push_back({Own.Var, 1});
    else
      Facts.Reductions.push_back({ReductionOp::Add, {Own.Var}, Own.Var->Name});
  return Facts;
}

Clauses captureClauses(const DataRegion &R, const KernelLaunch &L,
                       const LoopFacts &Facts, bool MapsSums) {
  ListItems ByValue, To, ToFrom, Present;
  // One thread works on the variables themselves.
  for (const LastValue &Last : Facts.LastPrivate)
    if (Last.Var->Is != Variable::Kind::Array)
      ToFrom.emplace_back(Last.Var);
  for (const Reduction &Sum : Facts.Reductions)
    if (MapsSums && Sum.At.isVariable())
      ToFrom.emplace_back(Sum.At.Var);
  for (const Capture &C : L.Captures) {
    const Variable &V = *C.Var;
    const bool IsArray = V.Is == Variable::Kind::Array;
    if (IsArray && llvm::is_contained(Facts.Private, &V))
      continue;
    const std::string Name = C.IsShadowed ? localName(V) : V.Name;
    const Section *Part = R.section(C.Section);
    if (!Part) {
      // The local for a member array is a pointer.
      if (!L.isInOwnObject(V))
        (V.Is == Variable::Kind::Pointer ? ByValue
         : C.IsWritten                   ? ToFrom
                                         : To)
            .push_back(V.Within && IsArray && V.Bounds
                           ? sectionItem(Name, V, *V.Bounds)
                           : Name);
    } else if (R.runsInPasses()) {
      continue;
    } else if (C.Base) {
      // An empty section at any address inside the mapping finds it.
      Present.emplace_back(Name).Dimensions = {
          {format("(__typeof__(&*{0}))&{1}[{2}] - {0}", Name, C.Base->Name,
                  firstIndex(*Part)),
           "0"}};
    } else if (C.IsExplicit) {
      Present.push_back(C.IsShadowed && Part->Bounds
                            ? sectionItem(Name, *Part->Array, *Part->Bounds)
                            : sectionItem(*Part, Name));
    }
  }
  return clause("firstprivate", ByValue) + clause("map", To, "to") +
         clause("map", ToFrom, "tofrom") + clause("map", Present, "alloc") +
         viewClauses(R, L);
}

Clauses launchSizes(const KernelShape &Shape) {
  return clause("num_teams", Shape.Teams) +
         clause("thread_limit", Shape.Threads);
}

Clauses collapse(size_t Loops) {
  return clause("collapse", Loops > 1 ? std::to_string(Loops) : "");
}

std::string reducedName(const Variable &V) {
  return V.needsOwnName() ? V.Name : localName(V);
}

static bool isClass(const Variable &V) {
  return V.IsObject || (V.Type.IsComplex &&
                        !llvm::StringRef(V.Type.Name).starts_with("_Complex"));
}

Clauses copyClauses(const LoopFacts &Facts) {
  Clauses Result =
      clause("private", ListItems(Facts.Private.begin(), Facts.Private.end()));
  auto Add = [&](ReductionOp Op, ListItem Item) {
    const Variable &V = *Item.Of;
    // A local of ours is in no region, and ends before the clause does.
    Item.Of = V.Initial ? &V : nullptr;
    OmpClause New{"reduction", spelling(Op).str(), {Item}, Op};
    if (isClass(V))
      New = {"reduction", identifier("looplift_combine_", V.Name), {Item}};
    else if (V.Type.Name == ScaledType)
      New = {"reduction", "looplift_product", {Item}};
    const auto Same = llvm::find_if(Result, [&](const OmpClause &Old) {
      return Old.Modifier == New.Modifier;
    });
    if (Same == Result.end())
      Result.push_back(std::move(New));
    else
      Same->Items.push_back(Item);
  };
  for (const Reduction &Sum : Facts.Reductions)
    Add(Sum.Op, Sum.At.isElement() ? elementItem(reducedName(*Sum.At.Var),
                                                 *Sum.At.Var, Sum.At.Subscripts)
                                   : Sum.At.Var);
  for (const auto &[Op, Array, Part] : Facts.ArrayReductions)
    Add(Op, sectionItem(reducedName(*Array), *Array, Part));
  return Result;
}

Code declareReductions(const Module &File, const Kernel &K,
                       const LoopFacts &Facts) {
  Code Result;
  for (const ReductionClause &Sum : Facts.ArrayReductions)
    if (const Variable &V = *Sum.Var; isClass(V))
      Result += lines(R"(typedef {0} {1};
          #pragma omp declare reduction({2} : {1} : omp_out += omp_in) initializer(omp_priv = {1}(0)))",
                      V.Type.Name, identifier("looplift_type_", V.Name),
                      identifier("looplift_combine_", V.Name));
  for (const Reduction &Sum : Facts.Reductions) {
    const Variable &V = *Sum.At.Var;
    if (!isClass(V))
      continue;
    const std::string Type = identifier("looplift_type_", V.Name);
    std::string Start = Type + (Sum.Op == ReductionOp::Add ? "(0)" : "(1)");
    if (V.IsObject)
      Start = File.IsCxx ? "looplift_zero<" + Type + ">()" : "{0}";
    std::vector<std::string> Updates;
    for (const Reduction &Each : K.Facts.Reductions)
      if (const Variable &Member = *Each.At.Var; Member.isUnder(V))
        Updates.push_back(
            format("omp_out{0} {1}= omp_in{0}",
                   &Member != &V && Member.Within
                       ? Member.Within->Assignable.substr(V.Name.size())
                       : "",
                   spelling(Sum.Op)));
    Result += lines(R"(typedef __typeof__({0}) {1};
        #pragma omp declare reduction({2} : {1} : {3}) initializer(omp_priv = {4}))",
                    V.Name, Type, identifier("looplift_combine_", V.Name),
                    llvm::join(Updates, ", "), Start);
  }
  return Result;
}

} // namespace looplift
