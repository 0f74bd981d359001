// The directives around host code in a data region that maps its own data.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace looplift {

static bool hasLoadedBounds(const Transfer &T) {
  std::vector<Expr> Bounds = T.Element;
  if (T.Range)
    Bounds.insert(Bounds.end(), {T.Range->When, T.Range->Touched.First,
                                 T.Range->Touched.Last});
  return llvm::any_of(Bounds, [](const Expr &E) {
    return E.anySymbol([](const Symbol &S) { return S.Var->LoadedFrom; });
  });
}

Lines Writer::transfers(llvm::ArrayRef<Transfer> List) {
  using Move = Transfer::Kind;
  Lines Result;
  std::set<const Variable *, ById> Listed;
  for (const Transfer &T : List) {
    if (T.For && (T.IsOfRows || (T.Range && T.NeedsClipping) ||
                  (T.Array && mayMeetTwins())))
      append(Result, located(File, T.For->At, Used));
    if (T.IsOfRows) {
      Result.emplace_back(rowTransfer(T));
      continue;
    }
    if (!T.Array) {
      llvm::append_range(Result,
                         T.Is == Move::Resume
                             ? enter(&T)
                             : leave(T.Is == Move::Suspend ? &T : nullptr));
      continue;
    }
    const std::string &Name = T.Array->Name;
    const std::string Test = !T.Range || T.Range->When.isTrue()
                                 ? ""
                                 : "(" + toC(T.Range->When) + ")";
    if (mayMeetTwins()) {
      Result.emplace_back((Test.empty() ? "" : "if " + Test + " ") +
                          twinnedTransfer(T));
      continue;
    }
    if (T.Range && T.NeedsClipping) {
      Used.add(Helper::Copy);
      const Interval &Range = T.Range->Touched;
      Result.emplace_back(llvm::join_items(
          "", Test.empty() ? "" : "if " + Test + " ", "looplift_copy(",
          allSpans(), ", ", Name, ", ", toC(Range.First), ", ",
          toC(Range.length()), ", (long)sizeof *", Name,
          T.Is == Move::Store ? ", 1);" : ", 0);"));
      continue;
    }
    std::string Item;
    if (!T.Range) {
      Item = section(*R.section(T.Array));
    } else if (T.Element.empty()) {
      Item = sectionText(Name, *T.Array, T.Range->Touched);
    } else {
      std::vector<Expr> Subscripts{T.Range->Touched.First};
      llvm::append_range(Subscripts, T.Element);
      Item = elementText(Name, Subscripts);
    }
    const std::string Lead = "#pragma omp target update" +
                             (Test.empty() ? "" : " if" + Test) +
                             (T.Is == Move::Store ? " to(" : " from(");
    // OpenMP allows an array only once in a directive, and reads all the bounds
    // before it copies.
    if (!hasLoadedBounds(T) && !Result.empty() &&
        llvm::StringRef(Result.back().Text).starts_with(Lead) &&
        Listed.insert(T.Array).second) {
      Result.back().Text.insert(Result.back().Text.size() - 1, ", " + Item);
      continue;
    }
    Listed = {T.Array};
    Result.emplace_back(Lead + Item + ")");
  }
  return withDefinitions(Result);
}

} // namespace looplift
