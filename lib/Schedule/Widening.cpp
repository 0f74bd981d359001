// A signed subscript that cannot wrap has the same value in a wider type. Any
// other use of a counter might tell the types apart.
#include "Restructure.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

static bool isExact(const Expr &E) {
  return withoutAssumptions(E) == E && !E.any([](const Atom &A) {
    return A.Is == Atom::Kind::Unknown || A.Is == Atom::Kind::Opaque;
  });
}

static bool isFlat(const Expr &E) {
  return llvm::any_of(E.terms(),
                      [](const Term &T) { return T.Factors.size() > 1; });
}

bool canWiden(llvm::ArrayRef<const Stmt *> Loops,
              llvm::ArrayRef<const Stmt *> Code) {
  if (llvm::any_of(Loops, [](const Stmt *L) {
        return counterOf(*L).Type.Name != "int";
      }))
    return false;
  const StmtRun Body(*Code.front(), *Code.back());
  std::vector<Span> Subscripted;
  // What is left of each macro without such elements.
  std::map<const Expansion *, std::string> Rest;
  forEach<Access>(Body, [&](const Stmt &, const Access &A) {
    if (!A.At.isElement() || !llvm::all_of(A.At.Subscripts, isExact))
      return;
    Subscripted.push_back(A.InMacro ? A.InMacro->Use : A.Lvalue);
    if (const Span Part = A.InExpansion; A.InMacro)
      Rest.try_emplace(A.InMacro.get(), A.InMacro->Text)
          .first->second.replace(Part.Begin, Part.End - Part.Begin,
                                 Part.End - Part.Begin, ' ');
  });
  auto IsCounter = [&](llvm::function_ref<bool(const Variable &)> Test) {
    return llvm::any_of(Loops,
                        [&](const Stmt *L) { return Test(counterOf(*L)); });
  };
  bool IsInMacro = false;
  for (const auto &[Macro, Text] : Rest)
    forEachWord(Text, [&](llvm::StringRef Word) {
      IsInMacro |= IsCounter([&](const Variable &V) { return V.Name == Word; });
    });
  return !IsInMacro && !findIn(Body, [&](const Stmt &At) {
    const bool IsInside = llvm::any_of(Subscripted, [&](Span Text) {
      return Text.Begin <= At.At && At.At < Text.End;
    });
    const Access *A = At.as<Access>();
    if (At.as<MemberRef>() && At.as<MemberRef>()->Named->Lambda)
      return true;
    // A function in a subscript has parameters of its own types.
    if (IsInside)
      return At.Calls || (A && A->IsWrite && A->At.isVariable());
    return A && IsCounter([&](const Variable &V) { return A->At.Var == &V; });
  });
}

static bool gainsByWidening(const Kernel &K) {
  const Stmt &Body = K.Nest.back()->body();
  return K.Nest.size() >= 2 &&
         llvm::all_of(K.Nest,
                      [&](const Stmt *L) {
                        return L->loop().DeclaresCounter &&
                               !L->loop().Header.empty() &&
                               canRebuild(*L, K.loop(), {}, /*KeepsBody=*/true);
                      }) &&
         findIn<Access>(Body,
                        [](const Access &A) {
                          return llvm::any_of(A.At.Subscripts, isFlat);
                        }) &&
         canWiden(K.Nest, &Body);
}

void widenCounters(Schedule &Plan, Solver &) {
  if (Plan.Options.restructures() && !Plan.Options.For.isGpu())
    for (Kernel &K : Plan.Kernels)
      K.HasWideCounters = K.canBeShaped() && gainsByWidening(K);
}

} // namespace looplift
