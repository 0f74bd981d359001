#include "Delinearization.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"
#include <numeric>

namespace looplift {

/// Maps each varying part of \p E to its fixed multiplier. The part 1 has the
/// terms that are fixed altogether.
static std::map<Expr, Expr> multipliers(const Expr &E, const Model &M) {
  std::map<Expr, Expr> Result;
  for (const Term &T : E.terms()) {
    Term Fixed{T.Coefficient, {}};
    Term Varying{1, {}};
    for (const AtomRef &Factor : T.Factors)
      (M.isFixed(*Factor) ? Fixed : Varying).Factors.push_back(Factor);
    Expr &Sum = Result[Expr(std::vector{Varying})];
    Sum = Sum + Expr(std::vector{Fixed});
  }
  return Result;
}

Expr fixedPart(const Expr &E, const Model &M) { return multipliers(E, M)[1]; }

static int64_t contentOf(const Expr &E) {
  int64_t Common = 0;
  for (const Term &T : E.terms())
    Common = std::gcd(Common, T.Coefficient);
  return E.terms().front().Coefficient < 0 ? -Common : Common;
}

/// Takes multiples of each stride out of \p Rest in turn.
static std::vector<Expr> quotients(Expr Rest, llvm::ArrayRef<Expr> Strides,
                                   bool OnlyConstants) {
  std::vector<Expr> Result;
  for (const Expr &Stride : Strides) {
    Expr Quotient = divide(Rest, Stride).Quotient;
    if (OnlyConstants && !Stride.constant())
      Quotient = Quotient.constantTerm();
    Rest = Rest - Quotient * Stride;
    Result.push_back(std::move(Quotient));
  }
  return Result;
}

/// Whether \p Stride is within a constant of the length of a loop that
/// \p Subscript follows. That tells `high - low` from `low - high`.
static bool isLengthOfLoop(const Expr &Stride, const Expr &Subscript) {
  return Subscript.anySymbol([&](const Symbol &S) {
    const InductionInfo *C = S.isCounter() ? S.DefinedAt->counting() : nullptr;
    return C && withoutAssumptions(Stride - (C->Limit - C->Start) *
                                                (C->Downward ? -1 : 1))
                    .constant();
  });
}

Delinearization Delinearization::of(llvm::ArrayRef<Expr> Subscripts,
                                    const Model &M) {
  struct Candidate {
    Expr Primitive;
    int64_t Content;
    /// Strides from subscripts with more parts are more likely the real ones.
    size_t Parts;
    unsigned LoopId;
  };
  std::vector<Candidate> Found;
  for (const Expr &Subscript : Subscripts) {
    std::map<Expr, Expr> Parts = multipliers(Subscript, M);
    Parts.erase(1);
    for (const auto &[Varying, Multiplier] : Parts) {
      if (Multiplier.constant())
        continue;
      const int64_t Content = contentOf(Multiplier);
      Candidate New{divide(Multiplier, Content).Quotient, std::abs(Content),
                    Parts.size(), 0};
      if (isLengthOfLoop(-New.Primitive, Subscript))
        New.Primitive = -New.Primitive;
      Varying.anySymbol([&](const Symbol &S) {
        New.LoopId = std::max(New.LoopId, S.DefinedAt ? S.DefinedAt->Id : 0);
        return false;
      });
      const auto Old = llvm::find_if(Found, [&](const Candidate &C) {
        return C.Primitive == New.Primitive;
      });
      if (Old == Found.end()) {
        Found.push_back(New);
      } else {
        Old->Content = std::gcd(Old->Content, New.Content);
        Old->Parts = std::max(Old->Parts, New.Parts);
      }
    }
  }
  llvm::stable_sort(Found, [](const Candidate &A, const Candidate &B) {
    return A.Parts > B.Parts;
  });
  auto Degree = [](const Candidate &C) {
    return C.Primitive.terms().front().Factors.size();
  };
  std::vector<Candidate> Chosen;
  Delinearization Result{{1}};
  for (const Candidate &C : Found) {
    // The diagonal's n + 1 is no stride of its own beside n.
    if (quotients(C.Primitive * C.Content, Result.Strides, true)
            .back()
            .constant())
      continue;
    Chosen.push_back(C);
    llvm::stable_sort(Chosen, [&](const Candidate &A, const Candidate &B) {
      return Degree(A) != Degree(B) ? Degree(A) > Degree(B)
                                    : A.LoopId < B.LoopId;
    });
    Result.Strides.clear();
    for (const Candidate &Kept : Chosen)
      Result.Strides.push_back(Kept.Primitive * Kept.Content);
    Result.Strides.emplace_back(1);
  }
  return Result;
}

std::optional<Delinearization>
Delinearization::ofConstants(const Expr &Subscript, const Model &M) {
  std::set<int64_t, std::greater<>> Strides{1};
  for (const auto &[Varying, Multiplier] : multipliers(Subscript, M))
    if (Varying != 1 && !Multiplier.isFalse())
      Strides.insert(std::abs(Multiplier.constant().value_or(0)));
  if (Strides.size() == 1 || Strides.contains(0))
    return std::nullopt;
  return Delinearization{{Strides.begin(), Strides.end()}};
}

/// Takes the nearest multiple of each constant stride out of \p Rest in turn.
static std::vector<Expr> nearestQuotients(const Expr &Rest,
                                          llvm::ArrayRef<Expr> Strides) {
  std::vector<Expr> Result(Strides.size());
  for (Term T : Rest.terms())
    for (auto [Quotient, Stride] : llvm::zip_equal(Result, Strides)) {
      const int64_t Length = *Stride.constant();
      const int64_t Count =
          llvm::divideFloorSigned(T.Coefficient + Length / 2, Length);
      Quotient = Quotient + Expr(std::vector{Term{Count, T.Factors}});
      T.Coefficient -= Count * Length;
    }
  return Result;
}

std::optional<Expr> Delinearization::ratio(unsigned D) const {
  const auto [Quotient, Remainder] = divide(Strides[D - 1], Strides[D]);
  return Remainder.isFalse() ? std::optional(Quotient) : std::nullopt;
}

std::vector<Expr> Delinearization::split(const Expr &Subscript,
                                         const Model &M) const {
  if (Strides.size() == 1)
    return {Subscript};
  std::vector<Expr> Indices(Strides.size());
  const bool AreConstant = llvm::all_of(
      Strides, [](const Expr &S) { return S.constant().has_value(); });
  if (AreConstant)
    Indices = nearestQuotients(Subscript, Strides);
  for (const auto &[Varying, Multiplier] :
       multipliers(AreConstant ? 0 : Subscript, M)) {
    const auto Same =
        llvm::find_if(Strides, [&, &Of = Multiplier](const Expr &S) {
          const Division Parts = divide(Of, S);
          return Parts.Quotient.constant() && Parts.Remainder.isFalse();
        });
    if (Same != Strides.end()) {
      Expr &Index = Indices[Same - Strides.begin()];
      Index = Index + divide(Multiplier, *Same).Quotient * Varying;
      continue;
    }
    const std::vector<Expr> Parts =
        quotients(Multiplier, Strides, Varying != 1);
    for (const auto &[Index, Part] : llvm::zip(Indices, Parts))
      Index = Index + Part * Varying;
  }
  // i * n + n - 1 - j has come out as (i + 1, -1 - j).
  for (unsigned D = Strides.size() - 1; D > 0; --D) {
    const std::optional<Expr> Length = ratio(D);
    if (Length && Indices[D].constantTerm() < 0 &&
        llvm::all_of(Indices[D].terms(),
                     [](const Term &T) { return T.Coefficient < 0; })) {
      Indices[D] = Indices[D] + *Length;
      Indices[D - 1] = Indices[D - 1] - 1;
    }
  }
  return Indices;
}

Expr Delinearization::join(llvm::ArrayRef<Expr> Indices) const {
  Expr Sum;
  for (const auto &[Stride, Index] : llvm::zip(Strides, Indices))
    Sum = Sum + Stride * Index;
  return Sum;
}

std::vector<std::pair<Expr, Expr>> dimensionsOf(const Stmt &At, Model &M) {
  const Access &A = *At.as<Access>();
  const Variable &V = *A.At.Var;
  std::vector<std::pair<Expr, Expr>> Result;
  if (A.LeavesRow || A.At.IsVague || A.At.Subscripts.size() != V.rank())
    return Result;
  for (const auto &[Depth, Subscript] : llvm::enumerate(M.subscripts(At))) {
    Expr Unit = 1;
    for (const Expr &Length : llvm::drop_begin(V.RowShape, Depth))
      Unit = Unit * Length;
    Delinearization Shape = Delinearization::of(Subscript, M);
    if (Shape.Strides.size() == 1)
      Shape = Delinearization::ofConstants(Subscript, M).value_or(Shape);
    for (const auto &[Stride, Index] :
         llvm::zip(Shape.Strides, Shape.split(Subscript, M)))
      Result.emplace_back(Stride * Unit, Index);
  }
  return Result;
}

bool follows(const Expr &E, const Symbol &Counter) {
  return E.anySymbol([&](const Symbol &Sym) {
    return &Sym == &Counter ||
           (Sym.Between && (follows(Sym.Between->First, Counter) ||
                            follows(Sym.Between->Last, Counter)));
  });
}

} // namespace looplift
