// The fixture of the analysis tests: a line of C, lowered as a region.
#ifndef LOOPLIFT_TEST_UNIT_SNIPPET_H
#define LOOPLIFT_TEST_UNIT_SNIPPET_H

#include "looplift/Analysis/Assumptions.h"
#include "looplift/Canonicalize/Values.h"
#include "looplift/Frontend/Frontend.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "gtest/gtest.h"
#include <stdexcept>

namespace looplift {

/// A region whose values are propagated and settled. Its code may use:
///
///     double a[100], b[100], g[100][100], w[4], *p, *q, *restrict r, x, y;
///     int v[100], n, m, k;  unsigned u;  float *f;
struct Snippet {
  /// \p After follows the region, and decides which values are live.
  explicit Snippet(const std::string &Code, const std::string &After = "")
      : File(lower(Code, After)), R(*File.Regions.at(0)) {
    propagateValues(R);
    settleAssumptions(R, S);
  }

  /// The loop at \p Index in source order.
  const Stmt &loop(unsigned Index = 0) const {
    std::vector<const Stmt *> Loops;
    forEach<Loop>(*R.Body,
                  [&](const Stmt &L, const Loop &) { Loops.push_back(&L); });
    return *Loops.at(Index);
  }

  /// The accesses to elements of \p Array, in the order of evaluation.
  std::vector<const Stmt *> accesses(llvm::StringRef Array) const {
    std::vector<const Stmt *> Found;
    forEach<Access>(*R.Body, [&](const Stmt &At, const Access &A) {
      if (A.At.isElement() && A.At.Var->Name == Array)
        Found.push_back(&At);
    });
    return Found;
  }

  const Variable &variable(const std::string &Name) const {
    for (const Variable &V : R.variables())
      if (V.Name == Name)
        return V;
    throw std::invalid_argument("the snippet does not use " + Name);
  }

  Module File;
  Region &R;
  Solver S;

private:
  static Module lower(const std::string &Code, const std::string &After) {
    const std::string Text =
        "double a[100], b[100], g[100][100]; int v[100];\n"
        "void snippet(double *p, double *q, double *restrict r, float *f,\n"
        "             double x, double y, int n, int m, int k, unsigned u) {\n"
        "double w[4];\n"
        "#pragma looplift offload\n{\n" +
        Code + "\n}\n" + After + "\n}\n";
    std::string Errors;
    llvm::raw_string_ostream OS(Errors);
    std::vector<Module> Parsed =
        parse({"/snippet.c", {}, {}, SourceText("/snippet.c", Text)}, OS);
    if (Parsed.empty())
      throw std::invalid_argument(Errors);
    return std::move(Parsed.front());
  }
};

/// What \p Describe says of each item, with commas between.
template <typename Range, typename Function>
std::string listed(const Range &Items, Function Describe) {
  return llvm::join(llvm::map_range(Items, Describe), ", ");
}

/// The header of the most common loop, to go in front of a body.
inline const std::string ForI = "for (int i = 0; i < n; i++) ";
inline const std::string ForJ = "for (int j = 0; j < m; j++) ";

/// Integer variables for expressions that come from no source text.
class Symbols : public testing::Test {
protected:
  Expr declare(const char *Name, unsigned Bits = 32, bool IsSigned = true) {
    Variable V;
    V.Name = Name;
    V.Type.Is = ValueType::Kind::Integer;
    V.Type.Bits = Bits;
    V.Type.IsSigned = IsSigned;
    return Owner.addVariable(V).value();
  }

  Region Owner;
  const Expr N = declare("n"), M = declare("m");
};

inline void PrintTo(const Expr &E, std::ostream *OS) { *OS << toC(E); }

} // namespace looplift

#endif
