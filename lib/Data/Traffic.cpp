#include "looplift/Data/Traffic.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {

/// Whether \p At may skip the rest of an iteration, or of a function, and let
/// the time loop go on.
static bool maySkip(const Stmt &At) {
  return findIn(At, [&](const Stmt &Inner) {
    const Jump *J = Inner.as<Jump>();
    return jumpsOutOf(Inner, At) &&
           (J->Is == Jump::Kind::Continue || J->Is == Jump::Kind::Return);
  });
}

Repetition repetitionOf(const Stmt &At) {
  Repetition Result;
  for (const Stmt *Up = &At; Up->Parent && !Result.Loop; Up = Up->Parent) {
    const Stmt &Parent = *Up->Parent;
    const bool IsFirst = Up == Parent.Children.front().get();
    if (Parent.as<Loop>() && !IsFirst && !Parent.loop().runsOnce())
      Result.Loop = &Parent;
    else if (Parent.as<Branch>())
      Result.IsConditional |= !IsFirst;
    else
      Result.IsConditional |=
          llvm::any_of(Parent.Children, [&](const auto &Sibling) {
            return Sibling->Id < Up->Id && !Sibling->FallsThrough.isTrue() &&
                   maySkip(*Sibling);
          });
  }
  return Result;
}

bool isOccasional(const Expr &When) {
  return When.any([](const Atom &A) {
    return A.Is == Atom::Kind::Zero || A.Is == Atom::Kind::Rem ||
           (A.Sym && A.Sym->isCounter());
  });
}

/// By halves, as each level of minima doubles the text.
static Interval hull(llvm::ArrayRef<Piece> Pieces) {
  if (Pieces.size() == 1)
    return Pieces.front().Touched;
  const Interval Low = hull(Pieces.drop_back(Pieces.size() / 2));
  const Interval High = hull(Pieces.take_back(Pieces.size() / 2));
  return {minimum(Low.First, High.First), maximum(Low.Last, High.Last)};
}

Interval hull(const Footprint &Mapped) { return hull(Mapped.Pieces); }

namespace {

constexpr int64_t TypicalSize = 1000;
// In elements. Less than the first is no field; more than the second is one,
// whatever the array's size.
constexpr int64_t SmallestField = 256, SurelyAField = 100 * TypicalSize;

/// How many elements \p Range of \p Array has, at typical sizes.
int64_t elementsIn(const Variable &Array, const Interval &Range) {
  Expr Count = 1;
  for (const Expr &Length : Array.rows(Range).lengths())
    Count = Count * Length;
  return estimate(Count, TypicalSize, 1).value_or(0);
}

class Inspector {
public:
  Inspector(const Region &R, const Schedule &Kernels, Solver &S) : R(R), S(S) {
    auto Note = [&](const Stmt &Code) {
      walk(Code, [&](const Stmt &At) {
        const Access *A = At.as<Access>();
        if (A && A->At.isElement())
          OnDevice[A->At.Var].push_back(&At);
        UsesUnseen |= At.as<Effect>() && At.as<Effect>()->IsOpaque;
      });
    };
    for (const Kernel &K : Kernels.Kernels)
      Note(K.loop());
    for (const Stmt *At : callsOnHost(R, Kernels, /*OnlyFollowed=*/true))
      if (At->Calls->Launches)
        Note(*At);
  }

  std::vector<Diagnostic> run(const DataPlan &Data) {
    for (const DataRegion &Each : Data.DataRegions)
      if (Each.Is == DataRegion::Kind::Own)
        inspect(Each);
    if (Data.Kept)
      for (const ManagerStep &Step : Data.Kept->Steps)
        inspect(Step);
    return std::move(Found);
  }

private:
  bool runsOnEveryStep(const Stmt &At) const {
    const Repetition How = repetitionOf(At);
    if (How.IsConditional)
      return false;
    // A host loop that borrows piece by piece is not the time loop.
    if (How.Loop)
      return launchesByCall(*How.Loop) ||
             llvm::any_of(OnDevice,
                          [&](const auto &Entry) {
                            return llvm::any_of(
                                Entry.second, [&](const Stmt *Use) {
                                  return How.Loop->contains(*Use);
                                });
                          }) ||
             runsOnEveryStep(*How.Loop);
    return R.BodyOf && R.BodyOf->Runs == Frequency::Repeatedly;
  }

  void warn(const Stmt &Cause, const Variable *Array, const Remark &Why) {
    const Stmt *Statement = Cause.written();
    if (!Reported.insert(Statement).second)
      return;
    Diagnostic D{Diagnostic::Level::Warning, Cause.At,
                 (Array ? "all of " + quote(Array->Name) + " crosses"
                        : "whole arrays cross") +
                     " between host and device on every step: " + Why};
    if (const Effect *E = Cause.as<Effect>(); E && E->IsUnseen)
      D.Notes.push_back({Cause.At, "put '#pragma looplift effects reads(...) "
                                   "writes(...)' on its declaration"});
    Found.push_back(std::move(D));
  }

  void inspect(const DataRegion &Each) {
    auto Size = [](const Section &Part) {
      return elementsIn(*Part.Array, hull(Part.Mapped));
    };
    auto FirstField = [&](llvm::ArrayRef<const Variable *> Spared) {
      for (const Section &Part : Each.Sections)
        if (Size(Part) >= SmallestField &&
            !llvm::is_contained(Spared, Part.Array))
          return Part.Array;
      return Each.Rows.empty() ? nullptr : Each.Rows.front().Table;
    };
    if (const Variable *Field = FirstField({});
        Field && Each.WhyRepeated && runsOnEveryStep(*Each.Code.First)) {
      warn(*repetitionOf(*Each.Code.First).Loop, Field,
           Each.WhyRepeated->Message);
      Found.back().Notes = Each.WhyRepeated->Notes;
    }
    for (const HostStep &Step : Each.Steps)
      for (const Transfer &T :
           llvm::concat<const Transfer>(Step.Before, Step.After)) {
        if (!T.For || !runsOnEveryStep(*Step.Code.First) ||
            (T.Range && isOccasional(T.Range->When)))
          continue;
        const Section *Own = Each.section(T.Array);
        const Variable *Field = nullptr;
        if (!T.Array)
          Field = FirstField(T.Spared);
        else if (Own && T.Element.empty() &&
                 isMostOf(T.Range ? elementsIn(*T.Array, T.Range->Touched)
                                  : Size(*Own),
                          Size(*Own)))
          Field = T.Array;
        if (Field)
          warn(*T.For, Field, T.Why);
      }
  }

  static bool isMostOf(int64_t Part, int64_t Whole) {
    return Part >= SmallestField && 2 * Part >= Whole;
  }

  bool isField(const Variable &Array, const Interval &Range) {
    const auto Uses = OnDevice.find(&Array);
    // A pointer of the region's own may lead to any field.
    const bool IsAlias = Array.Scope && Array.Is == Variable::Kind::Pointer &&
                         !Array.IsOwnObject && !OnDevice.empty();
    if (Uses == OnDevice.end() && !UsesUnseen && !R.BodyOf && !IsAlias)
      return false;
    std::optional<Interval> Whole = Array.Bounds;
    if (!Whole && Uses != OnDevice.end())
      if (const std::optional<Footprint> Used =
              RunAnalysis(S, *R.Body).footprint(Uses->second, {});
          Used && !Used->Pieces.empty())
        Whole = hull(*Used);
    // Only a guess says that code out of sight uses an array of the host's.
    const bool IsSure = Uses != OnDevice.end();
    return isMostOf(elementsIn(Array, Range), Whole && IsSure
                                                  ? elementsIn(Array, *Whole)
                                                  : 2 * SurelyAField);
  }

  void reportPausedCalls(const ManagerStep &Step) {
    const bool IsTest = Step.Is == ManagerStep::Form::Test;
    descend(!IsTest               ? *Step.At
            : Step.At->as<Loop>() ? Step.At->test()
                                  : Step.At->head(),
            [&](const Stmt &At) {
              if (At.isFollowedCall() && At.Calls->Launches &&
                  !At.Calls->Key.empty())
                Found.push_back(
                    {Diagnostic::Level::Warning,
                     At.At,
                     "this call of " + quote(At.Calls->Name) +
                         " stays on the host: the statement around it " +
                         Step.WhyPaused,
                     {{Step.PauseAt->At, "that happens here; a statement of "
                                         "its own would let the call launch"}},
                     true});
              return !At.Calls;
            });
  }

  void inspect(const ManagerStep &Step) {
    if (Step.Pauses != ManagerStep::Pause::None)
      reportPausedCalls(Step);
    const bool IsRepeatedTest =
        Step.Is == ManagerStep::Form::Test && Step.At->as<Loop>();
    if (!runsOnEveryStep(IsRepeatedTest ? Step.At->test() : *Step.At))
      return;
    const bool HasEscaped =
        R.BodyOf || UsesUnseen || llvm::any_of(OnDevice, [](const auto &Entry) {
          return !Entry.first->canStayMapped();
        });
    if (Step.Pauses == ManagerStep::Pause::All ||
        (Step.Pauses == ManagerStep::Pause::Escaped && HasEscaped))
      warn(*Step.PauseAt, nullptr, "the host " + Step.WhyPaused);
    for (const HostAccess &L : Step.HostAccesses)
      if (L.Where == HostAccess::Form::Anywhere)
        warn(*L.For, nullptr,
             "the host " + purposeOf(L) +
                 ", which cannot be traced to a range");
      else if (L.Where == HostAccess::Form::Range &&
               L.Is != HostAccess::Use::Forget && !isOccasional(L.Range.When) &&
               isField(*L.Var, L.Range.Touched))
        warn(*L.For, L.Var, "the host " + purposeOf(L));
  }

  const Region &R;
  Solver &S;
  std::map<const Variable *, std::vector<const Stmt *>, ById> OnDevice;
  bool UsesUnseen = false;
  std::set<const Stmt *> Reported;
  std::vector<Diagnostic> Found;
};

} // namespace

std::vector<Diagnostic> findHeavyTraffic(const Region &R,
                                         const Schedule &Kernels,
                                         const DataPlan &Data, Solver &S) {
  return Inspector(R, Kernels, S).run(Data);
}

} // namespace looplift
