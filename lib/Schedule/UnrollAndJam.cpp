// Unroll-and-jam. The iterations of a parallel loop may interleave in any way,
// so this needs no dependences: only bounds that they all share.
#include "Restructure.h"
#include "Shape.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

/// A compiler unrolls a shorter loop, and then vectorises the one around it.
constexpr int64_t ShortLoop = 17;

class Jammer {
public:
  Jammer(const LoopNest &F, const Subject &In, bool MayLoad)
      : F(F), In(In), Lanes(*F.Shared.back()), MayLoad(MayLoad),
        Around(F.Shared), Setup(F.Setup) {}

  std::optional<UnrollAndJam> run() {
    if (llvm::any_of(F.Serial,
                     [&](const Stmt *L) { return boundsFollow(*L, Lanes); }))
      return std::nullopt;
    llvm::append_range(Around, F.Serial);
    if (!F.Serial.empty())
      Innermost = F.Serial.back();
    if (!visit(F.Body) || !Innermost || !expandOuterScalars())
      return std::nullopt;
    return std::move(Result);
  }

  /// The deepest loop that a strip takes together.
  const Stmt *Innermost = nullptr;

private:
  bool isUniform(const Stmt &L) const {
    return canRebuild(L, In.Whole, Around) && !boundsFollow(L, Lanes) &&
           !runsFewerThan(L, ShortLoop) &&
           (L.loop().DeclaresCounter || isOuter(counterOf(L), In.Whole));
  }

  bool visit(const Statements &Body) {
    const size_t Outside = Setup.size();
    Statements Uniform = Body;
    llvm::erase_if(Uniform, [&](const Stmt *S) { return !isUniform(*S); });
    for (const Stmt *S : Body) {
      const auto Next =
          llvm::find_if(Uniform, [&](const Stmt *L) { return L->Id >= S->Id; });
      if (Next == Uniform.end())
        break;
      if (!(*Next == S ? enter(*S) : declare(*S, **Next)))
        return false;
    }
    Setup.resize(Outside);
    return true;
  }

  bool enter(const Stmt &L) {
    Result.Uniform.insert(&L);
    Around.push_back(&L);
    if (Around.size() >
        std::exchange(Deepest, std::max(Deepest, Around.size())))
      Innermost = &L;
    const bool Works = visit(statementsOf(L));
    Around.pop_back();
    return Works;
  }

  /// \p S comes before the uniform loop \p Next.
  bool declare(const Stmt &S, const Stmt &Next) {
    if (isSetup(S, In.Whole, Around, Setup, MayLoad)) {
      Setup.push_back(&S);
      Result.Repeated.insert(&S);
      return true;
    }
    for (const Declaration *D : declarationsOf(S)) {
      if (D->NeededUntil < Next.spelling().Text.Begin)
        continue;
      if (!D->Var || !canExpand(*D->Var))
        return false;
      Result.Expanded.push_back(D->Var);
    }
    return true;
  }

  static bool canExpand(const Variable &V) {
    return V.Is == Variable::Kind::Scalar && isPlainNumber(V.Type) &&
           !V.IsExposed && !V.IsReference && !V.Within && !V.IsGlobal;
  }

  /// The counters of uniform loops stay one for the whole strip.
  bool expandOuterScalars() {
    for (const Variable *V : F.Facts.Private) {
      bool IsCounter = llvm::any_of(
          Around, [&](const Stmt *L) { return &counterOf(*L) == V; });
      bool IsAssigned = false;
      for (const Stmt *S : F.Body)
        descend(*S, [&](const Stmt &At) {
          const Stmt *Parent = At.Parent;
          if (Result.Uniform.contains(Parent) && &At != &Parent->body()) {
            IsCounter |= &counterOf(*Parent) == V;
            return false;
          }
          const Access *A = At.as<Access>();
          IsAssigned |= A && A->IsWrite && A->At.Var == V;
          return true;
        });
      if (IsAssigned && (IsCounter || !canExpand(*V)))
        return false;
      if (IsAssigned)
        Result.Expanded.push_back(V);
    }
    return true;
  }

  const LoopNest &F;
  const Subject &In;
  const Stmt &Lanes;
  const bool MayLoad;
  Statements Around, Setup;
  size_t Deepest = 0;
  UnrollAndJam Result;
};

} // namespace

void jam(LoopNest &F, const Subject &In, llvm::ArrayRef<VectorLoop> Vectorised,
         bool MayLoad) {
  if (F.Shared.empty() || !F.Facts.Reductions.empty())
    return;
  const Stmt &Lanes = *F.Shared.back();
  Jammer Search(F, In, MayLoad);
  std::optional<UnrollAndJam> Found = Search.run();
  if (!Found || !countsUpByOne(Lanes))
    return;
  F.Tiled = findProduct(F, *Found, In);
  const Stmt &Inner = *Search.Innermost;
  const Statements Body =
      Found->Uniform.contains(&Inner) ? statementsOf(Inner) : F.Body;
  const int Across = contiguity(Lanes, Body);
  const int Along = contiguity(Inner, Body);
  const bool RunsWell =
      llvm::any_of(Vectorised,
                   [&](const VectorLoop &V) { return V.Loop == &Inner; }) ||
      llvm::any_of(Body, [](const Stmt *S) { return hasLoop(*S); });
  Found->IsContiguous = Across > 0 && !Inner.loop().CallsMathLibrary;
  if (F.Tiled ||
      (!runsFewerThan(Inner, ShortLoop) &&
       (RunsWell ? Across > std::max(Along, 0) : Across > 0 || Along > 0)))
    F.Jammed = std::move(Found);
}

} // namespace looplift
