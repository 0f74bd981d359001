#include "Unflattening.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace looplift {

/// The counter of a nest's loop at \p Level.
static std::string digit(size_t Level) {
  return "looplift_digit" + std::to_string(Level);
}

/// Whether \p Loop may change \p E in a way that only a guard rules out.
static bool mayChange(const Stmt &Loop, const Expr &E) {
  return isLoaded(E) || E.anySymbol([&](const Symbol &S) {
    return (S.DefinedAt && Loop.contains(*S.DefinedAt)) ||
           ((S.Var->IsExposed || S.Var->IsGlobal) && !S.Var->IsConstant &&
            findIn<Access>(Loop, [&](const Access &A) {
              return A.IsWrite && !A.At.isVariable() &&
                     A.Type.mayAlias(S.Var->Type);
            }));
  });
}

/// What a step of \p E is worth in steps of \p Counter, if \p E is what is left
/// of that after some divisions.
static std::optional<Expr> placeValue(const Expr &E, const Symbol &Counter) {
  const Atom *A = E.atom();
  if (A && !A->Args.empty()) {
    const std::optional<Expr> Inner = placeValue(A->Args[0], Counter);
    if (Inner && (A->Is == Atom::Kind::Div || A->Is == Atom::Kind::FloorDiv))
      return *Inner * A->Args[1];
    return A->Is == Atom::Kind::Rem ? Inner : std::nullopt;
  }
  return divide(E, Expr(Counter)).Quotient == 1 ? std::optional<Expr>(1)
                                                : std::nullopt;
}

/// The lengths of the inner loops that the divisions of the counter of \p Loop
/// stand for, outermost first.
static std::vector<Expr> radicesOf(const Stmt &Loop) {
  std::set<Expr> Places;
  auto Note = [&](const Expr &E) {
    withoutAssumptions(E).any([&](const Atom &A) {
      if (A.Is == Atom::Kind::Div || A.Is == Atom::Kind::FloorDiv ||
          A.Is == Atom::Kind::Rem)
        if (const std::optional<Expr> Unit =
                placeValue(A.Args[0], *Loop.counting()->Counter);
            Unit && !mayChange(Loop, A.Args[1]))
          Places.insert(*Unit * A.Args[1]);
      return false;
    });
  };
  walk(Loop.body(), [&](const Stmt &At) {
    if (const Access *A = At.as<Access>())
      llvm::for_each(A->At.Subscripts, Note);
    else if (const Branch *B = At.as<Branch>())
      Note(B->Condition);
    else if (const InductionInfo *C = At.counting())
      Note(C->Start);
  });
  std::vector<Expr> Radices;
  for (Expr Unit = 1; !Places.empty();) {
    const auto Least = llvm::find_if(Places, [&](const Expr &Each) {
      return llvm::all_of(Places, [&](const Expr &Other) {
        return divide(Other, Each).Remainder.isFalse();
      });
    });
    if (Least == Places.end())
      return {};
    Radices.insert(Radices.begin(), divide(*Least, Unit).Quotient);
    Unit = Places.extract(Least).value();
  }
  return Radices;
}

/// Whether \p Loop has an access like `g[c / n][c % n]`. The runtime would take
/// that for a stencil as wide as the array.
static bool takesCounterApart(const Stmt &Loop) {
  auto Has = [&](const Access &A, Atom::Kind Wanted) {
    return llvm::any_of(A.At.Subscripts, [&](const Expr &E) {
      return E.any([&](const Atom &Part) {
        return Part.Is == Wanted &&
               Part.Args[0].mentions(*Loop.counting()->Counter);
      });
    });
  };
  return Loop.counting() && findIn<Access>(Loop.body(), [&](const Access &A) {
           return Has(A, Atom::Kind::Div) && Has(A, Atom::Kind::Rem);
         });
}

/// \p E in the user's own names, to be evaluated ahead of any test in the loop.
static std::optional<std::string> spelled(const Expr &E) {
  const Expr Own = E.rewrite([](const Atom &A) -> std::optional<Expr> {
    const Variable *Member = A.Sym ? A.Sym->Var : nullptr;
    if (!Member || !Member->Within)
      return std::nullopt;
    for (const Variable *V = Member; V->Within; V = V->Within->Owner)
      if (V->Within->Owner->IsTestedForNull)
        return Expr::unknown();
    return Member->Within->Assignable.empty() || Member->IsTemporary
               ? Expr::unknown()
               : Expr::opaque(Member->Within->Assignable, {});
  });
  return isNameable(Own) ? std::optional(toC(Own)) : std::nullopt;
}

static bool hasPragma(const Loop &L) {
  return L.Pragma.Is != LoopPragma::Kind::None || L.Pragma.OpenMP;
}

/// Whether the loop \p At only counts from 0, one by one, up to a fixed bound.
static bool isPlainCount(const Stmt &At) {
  constexpr unsigned IntBits = 32;
  const Loop &L = At.loop();
  const InductionInfo *C = At.counting();
  return C && C->Start == 0 && C->Stride == 1 && !C->Downward && L.isPlain() &&
         !L.IsFrozen && L.WhyNotCanonical.empty() && L.WhyUncounted.empty() &&
         !L.Bound.empty() && counterOf(At).Type.Bits >= IntBits &&
         !mayChange(At, C->Limit) && !mayEndEarly(At) &&
         !findIn<Effect>(At.test()) &&
         !findIn<Access>(At.test(), [](const Access &A) {
           return A.IsWrite && !(A.At.isVariable() && A.At.Var->IsTemporary);
         });
}

/// A pragma goes to the outermost loop of the nest, so no brace can come
/// between them.
static bool canBecomeNest(const Module &File, const Region &R, const Stmt &At) {
  const Loop &L = At.loop();
  const Spelling &Own = At.spelling();
  return !File.IsC89 && !File.UsesLineNumbers && Own.IsEditable &&
         !L.Header.empty() && File.canRepeat(Own.Text) && !L.Pragma.Left &&
         L.Pragma.Is != LoopPragma::Kind::Serial && !L.Pragma.isOwnKernel() &&
         L.Pragma.Pinned.Collapse <= 1 &&
         (!hasPragma(L) || (L.DeclaresCounter && Own.IsInBlock &&
                            (R.BodyOf || R.Text.End > Own.Text.End)));
}

namespace {
/// The text that goes ahead of a flat loop's body, ahead of a second copy of
/// that, and after it.
struct Nest {
  Span Header, Body;
  /// They are for the flat loop, and GCC warns of one on a nest.
  std::vector<Span> Hints;
  std::string First, Second, Last;
  friend bool operator==(const Nest &, const Nest &) = default;
};
} // namespace

/// The nest takes whole rows, and the host any iterations that are left. So it
/// does the same as the loop, in the same order, whatever the radices are.
static std::optional<Nest> nestFor(const Module &File, const Region &R,
                                   const Stmt &At) {
  if (!isPlainCount(At) || !canBecomeNest(File, R, At))
    return std::nullopt;
  const Loop &L = At.loop();
  const Variable &Counter = counterOf(At);
  const std::string &Type = Counter.Type.Name;
  auto Header = [&](const std::string &Digit, const std::string &End) {
    return llvm::formatv("for ({0} {1} = 0; {1} < {2}; {1}++) ", Type, Digit,
                         End)
        .str();
  };
  const std::string Bound = "(" + File.Source.slice(L.Bound).str() + ")";
  std::string Inner, Flat = digit(0), HasRows = Bound + " > 0";
  std::string Rows = Bound, InRow;
  for (const auto &[Level, Radix] : llvm::enumerate(radicesOf(At))) {
    const std::optional<std::string> Text = spelled(Radix);
    if (!Text)
      return std::nullopt;
    const std::string Length = "(" + Type + ")(" + *Text + ")";
    const std::string Digit = digit(Level + 1);
    Inner += Header(Digit, Length);
    Flat = llvm::formatv("({0} * {1} + {2})", Flat, Length, Digit);
    HasRows += " && " + Length + " > 0";
    Rows += " / " + Length;
    InRow += " * " + Length;
  }
  if (Inner.empty())
    return std::nullopt;
  Rows = "(" + HasRows + " ? (" + Type + ")(" + Rows + ") : 0)";
  const std::string Start = "{ " + File.Source.slice(L.Initializer).str() +
                            " " + Counter.Name + " = ";
  return Nest{
      L.Header,
      {L.Header.End, At.spelling().Text.End},
      L.Hints,
      (hasPragma(L) ? "" : "{ ") + Header(digit(0), Rows) + Inner + Start +
          Flat + ";",
      llvm::formatv("} {0}{1}{2}; if ({3} < {4}) _Pragma(\"looplift serial\") "
                    "for (; {3} < {4}; {3}++)",
                    Start, Rows, InRow, Counter.Name, Bound),
      hasPragma(L) ? " }" : " } }"};
}

/// The kernels in \p Main that are in blocks, and read no array whole.
static std::set<const Stmt *> wellSplitIn(const FilePlan &Main) {
  std::set<const Stmt *> Found;
  for (const RegionPlan &Plan : Main.Regions)
    for (const DataRegion &R : Plan.Data.DataRegions)
      if (R.OverRanks && !R.OverRanks->WhyNotBlocks &&
          R.OverRanks->ReadsAll.empty())
        for (const KernelLaunch &L : R.Launches)
          Found.insert(&L.Of->loop());
  return Found;
}

/// By their offsets. All instantiations of a template have to agree.
static std::map<unsigned, Nest> candidatesIn(const FilePlan &Main) {
  const std::set<const Stmt *> WellSplit = wellSplitIn(Main);
  std::map<unsigned, Nest> Found;
  std::set<unsigned> Disputed;
  for (const RegionPlan &Plan : Main.Regions)
    for (const LoopVerdict &V : Plan.Kernels.Verdicts) {
      const bool IsKernel = V.Is == LoopVerdict::Kind::Kernel;
      const bool Gains = (IsKernel && !WellSplit.contains(V.Loop)) ||
                         ((IsKernel || V.Is == LoopVerdict::Kind::Host) &&
                          takesCounterApart(*V.Loop));
      const std::optional<Nest> Own =
          Gains ? nestFor(*Main.Of, *Plan.Of, *V.Loop) : std::nullopt;
      if (!Own || Found.try_emplace(V.Loop->At, *Own).first->second != *Own)
        Disputed.insert(V.Loop->At);
    }
  std::erase_if(
      Found, [&](const auto &Each) { return Disputed.contains(Each.first); });
  return Found;
}

static SourceText withNests(const SourceText &Source,
                            const std::map<unsigned, Nest> &Nests) {
  std::vector<SourceText::Piece> Pieces;
  // The user's text has lines of its own, so that messages quote nothing else.
  auto Copy = [&](Span Text) {
    if (!Pieces.empty())
      Pieces.push_back({Source.newline().str() +
                            std::string(Source.column(Text.Begin) - 1, ' '),
                        Text.Begin, false});
    Pieces.push_back({Source.slice(Text).str(), Text.Begin});
  };
  unsigned Done = 0;
  for (const auto &[At, Each] : Nests) {
    // It is inside the one before.
    if (At < Done)
      continue;
    for (const Span Hint : Each.Hints)
      Copy({std::exchange(Done, Hint.End), Hint.Begin});
    Copy({Done, Each.Header.Begin});
    for (const std::string &Ahead : {Each.First, Each.Second}) {
      Pieces.push_back({Source.newline().str() + Ahead, At, false});
      Copy(Each.Body);
    }
    Pieces.push_back({Each.Last, Each.Body.End});
    Done = Each.Body.End;
  }
  Copy({Done, static_cast<unsigned>(Source.bytes().size())});
  return Source.rearranged(Pieces);
}

PlannedSource unflattenLoops(PlannedSource Written, const ParseInput &Input,
                             Planner Plan) {
  // A loop keeps the number of its line.
  const SourceText &Source = Written.Files.front().Source;
  std::map<unsigned, Nest> Wanted = candidatesIn(Written.Plans.front());
  for (ParseInput Nested = Input; !Wanted.empty();) {
    Nested.Text = withNests(Source, Wanted);
    std::optional<PlannedSource> Result = Plan(Nested);
    if (!Result)
      break;
    std::set<unsigned> Split;
    for (const Stmt *Loop : wellSplitIn(Result->Plans.front()))
      if (Loop->counting() && counterOf(*Loop).Name == digit(0))
        Split.insert(Result->Files.front().Source.line(Loop->At));
    if (std::erase_if(Wanted, [&](const auto &Each) {
          return !Split.contains(Source.line(Each.first));
        }) == 0)
      return std::move(*Result);
  }
  return Written;
}

} // namespace looplift
