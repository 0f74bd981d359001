// The code that finds out, at run time, how much of each section exists.
#include "Writer.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/xxhash.h"

namespace looplift {
namespace {

/// Writes the slice of one kernel as serial code of its own.
class SliceWriter {
public:
  SliceWriter(const Inspection &Own, Helpers &Used) : Own(Own), Used(Used) {}

  Lines write() {
    statement(*Own.Loop);
    std::vector<std::string> Names;
    for (const Variable *V : Own.Code.Locals)
      Names.push_back(nameOf(*V) + " = 0");
    if (HasJumps)
      Names.emplace_back("looplift_jump = 0");
    Out.insert(Out.begin(),
               {Own.When.isTrue() ? "{" : "if (" + toC(Own.When) + ") {",
                "long " + llvm::join(Names, ", ") + ";"});
    Out.emplace_back("}");
    return std::move(Out);
  }

private:
  static std::string nameOf(const Variable &V) {
    return format("{0}{1}",
                  identifier("looplift_", V.IsTemporary ? "x" : V.Name), V.Id);
  }

  Expr renamed(const Expr &E) const {
    return withoutAssumptions(E).rewrite([&](const Atom &A) {
      return A.Sym && A.Sym->DefinedAt && Own.Loop->contains(*A.Sym->DefinedAt)
                 ? std::optional(local(nameOf(*A.Sym->Var)))
                 : std::nullopt;
    });
  }
  std::string text(const Expr &E) const { return toC(renamed(E)); }
  bool has(const Stmt &S) const { return Own.Code.Statements.contains(&S); }

  /// A jump sets a local to its number, and statements are skipped until then.
  static unsigned numberOf(const Stmt &Target, bool Continues) {
    return (2 * Target.Id) + (Continues ? 2 : 1);
  }
  bool hasJump(const Stmt &In,
               llvm::function_ref<bool(const Stmt &)> Test) const {
    return findIn(
        In, [&](const Stmt &J) { return J.as<Jump>() && has(J) && Test(J); });
  }
  bool mayJump(const Stmt &S) const {
    return hasJump(S, [&](const Stmt &J) { return jumpsOutOf(J, S); });
  }
  void land(const Stmt &S, bool Continues) {
    if (hasJump(S, [&](const Stmt &J) {
          const Jump &To = *J.as<Jump>();
          return To.Target == &S &&
                 (To.Is == Jump::Kind::Continue) == Continues;
        }))
      Out.emplace_back(format("if (looplift_jump == {0}) looplift_jump = 0;",
                              numberOf(S, Continues)));
  }

  std::string element(const Access &A) {
    const Variable &V = *A.At.Var;
    std::vector<Expr> Subscripts;
    for (const Expr &E : A.At.Subscripts)
      Subscripts.push_back(renamed(E));
    if (!V.Rows && !V.HasClassRows && A.At.Field.empty())
      return subscripted(V.Name, Subscripts);
    Used.addIf(V.Rows.has_value(), Helper::Follow);
    Used.Offsets = true;
    return format("*(const __{0}INT{1}_TYPE__ *)(const void *)({2} + {3})",
                  A.Type.IsSigned ? "" : "U", A.Type.Bits,
                  addressInRows(V, Subscripts), A.At.FieldOffset);
  }

  void access(const Stmt &S, const Access &A) {
    if (const auto Seen = Own.Sees.find(&S); Seen != Own.Sees.end())
      Out.emplace_back(format("looplift_see(looplift_seen[{0}], {1});",
                              Seen->second, text(A.At.Subscripts.front())));
    if (Own.Code.Loads.contains(&S))
      Out.emplace_back(
          format("{0} = (long){1};", nameOf(*A.Result), element(A)));
    else if (A.IsWrite && A.At.isVariable())
      Out.emplace_back(
          format("{0} = {1};", nameOf(*A.At.Var), text(A.Stored.value_or(0))));
  }

  void loop(const Stmt &S) {
    const Loop &L = S.loop();
    const Line Test = "if (" + text(negation(L.Condition)) + ") break;";
    const bool Counts = hasFixedCount(S);
    if (Counts) {
      const InductionInfo &C = *S.counting();
      Out.emplace_back(format("for ({0} = {1}; {0} {2} ({3}); {0} {4}= {5}) {{",
                              nameOf(counterOf(S)), text(C.Start),
                              C.Downward ? ">=" : "<=", text(C.Limit),
                              C.Downward ? "-" : "+", text(C.Stride)));
    } else {
      statement(S.init());
      Out.emplace_back("for (;;) {");
    }
    auto WriteTest = [&] {
      statement(S.test());
      if (!Counts)
        Out.push_back(Test);
    };
    if (!L.TestsLast)
      WriteTest();
    statement(S.body());
    land(S, /*Continues=*/true);
    if (mayJump(S.body()))
      Out.emplace_back("if (looplift_jump) break;");
    statement(S.increment());
    if (L.TestsLast)
      WriteTest();
    Out.emplace_back("}");
  }

  void statement(const Stmt &S) {
    if (!has(S))
      return;
    if (const Access *A = S.as<Access>()) {
      access(S, *A);
    } else if (const Jump *J = S.as<Jump>()) {
      HasJumps = true;
      Out.emplace_back(
          format("looplift_jump = {0};",
                 numberOf(*J->Target, J->Is == Jump::Kind::Continue)));
    } else if (const Branch *B = S.as<Branch>()) {
      statement(S.head());
      // An arm may change what the condition reads.
      if (has(S.thenBranch()) || has(S.elseBranch())) {
        Out.emplace_back("if (" + text(B->Condition) + ") {");
        statement(S.thenBranch());
        if (has(S.elseBranch()))
          Out.emplace_back("} else {");
        statement(S.elseBranch());
        Out.emplace_back("}");
      }
    } else if (S.as<Loop>()) {
      // The bounds of a loop that counts may be read from an array.
      if (hasFixedCount(S))
        statement(S.init());
      loop(S);
      land(S, /*Continues=*/false);
    } else {
      block(S);
    }
  }

  void block(const Stmt &S) {
    size_t Open = 0;
    bool MayHaveJumped = false;
    for (const auto &Child : S.Children) {
      if (!has(*Child))
        continue;
      if (MayHaveJumped) {
        Out.emplace_back("if (!looplift_jump) {");
        ++Open;
      }
      statement(*Child);
      MayHaveJumped = mayJump(*Child);
    }
    Out.insert(Out.end(), Open, "}");
    land(S, /*Continues=*/false);
  }

  const Inspection &Own;
  Helpers &Used;
  Lines Out;
  bool HasJumps = false;
};

} // namespace

/// Only then are the subscripts what the analysis takes them for.
static Expr sizesPass(const DataRegion &R) {
  std::vector<std::string> Tests;
  for (const Expr &Test : R.Guard)
    Tests.push_back(R.Guard.size() == 1 ? toC(Test) : "(" + toC(Test) + ")");
  return Tests.empty() ? 1 : local(llvm::join(Tests, " && "));
}

static unsigned countResults(const DataRegion &R) {
  unsigned Count = 0;
  for (const Inspection &Each : R.Inspections)
    for (const auto &[At, Number] : Each.Sees)
      Count = std::max(Count, Number + 1);
  return Count;
}

/// The arrays that the inspections of \p R read.
static std::set<const Variable *, ById> inputsOf(const DataRegion &R) {
  std::set<const Variable *, ById> Result;
  for (const Inspection &Each : R.Inspections)
    for (const Stmt *Load : Each.Code.Loads)
      Result.insert(Load->as<Access>()->At.Var);
  return Result;
}

/// The arguments by which a data manager knows a result, which \p Code gives.
static std::string keyOf(const DataRegion &R, const Lines &Code,
                         Lines &Declared) {
  std::string Text;
  for (const Line &Each : Code)
    Text += Each.Text;
  std::vector<std::string> Key;
  for (const Inspection &Each : R.Inspections)
    for (const Symbol *Input : Each.Code.Inputs)
      Key.push_back(Input->Var->Type.Is == ValueType::Kind::Floating &&
                            Input->Var->Is == Variable::Kind::Scalar
                        ? "looplift_bits(" + Input->Var->Name + ")"
                        : "(long)(" + toC(Expr(*Input)) + ")");
  for (const Variable *V : inputsOf(R))
    Key.push_back(format("(long){0}, (long)sizeof *{0}", V->Name));
  const size_t Count = Key.size() + inputsOf(R).size() + 1;
  Text += llvm::join(Key, ",");
  Key.insert(Key.begin(), format("{0}L", llvm::xxh3_64bits(Text) >> 1));
  Declared.emplace_back("const long looplift_inputs[] = {" +
                        llvm::join(Key, ", ") + "};");
  return format("looplift_inputs, {0}, looplift_seen, {1}", Count,
                countResults(R));
}

Lines Writer::inspections(Lines &Declared, Lines &Afterwards) {
  if (R.Inspections.empty())
    return {};
  Used.add(Helper::See);
  Used.add(Helper::Cover);
  Declared.emplace_back(
      "long looplift_seen[][2] = {" +
      llvm::join(std::vector<std::string>(countResults(R),
                                          "{__LONG_MAX__, -__LONG_MAX__}"),
                 ", ") +
      "};");
  Lines Code;
  for (const Inspection &Each : R.Inspections)
    append(Code, SliceWriter(Each, Used).write());
  const Expr Passes = sizesPass(R);
  if (R.Is == DataRegion::Kind::Own) {
    Code.insert(Code.begin(), "if (" + toC(Passes) + ") {");
    Code.emplace_back("}");
    return indented(std::move(Code));
  }
  Used.add(Helper::Inspections);
  const std::string Key = keyOf(R, Code, Declared);
  std::string Inputs;
  for (const Variable *V : inputsOf(R))
    Inputs += "&" + span(*V) + ", ";
  Declared.emplace_back("const looplift_span *const looplift_read[] = {" +
                        Inputs + "0};");
  Declared.emplace_back(
      format("const int looplift_inspects = ({0}) ? looplift_recall({1}) : 0;",
             toC(Passes), Key));
  Code.insert(Code.begin(), "if (looplift_inspects == 2) {");
  Code.emplace_back("}");
  Afterwards.emplace_back(format(
      "if (looplift_inspects == 2) looplift_remember({0}, looplift_read);",
      Key));
  return indented(std::move(Code));
}

static void coverSeen(const std::string &Span, unsigned Number,
                      const Expr &When, Lines &Into) {
  if (When.isFalse())
    return;
  Into.emplace_back(
      format("if (looplift_seen[{0}][0] <= looplift_seen[{0}][1]{1})", Number,
             When.isTrue() ? "" : " && (" + toC(When) + ")"));
  Into.emplace_back(format(
      "  looplift_cover(&{0}, looplift_seen[{1}][0], looplift_seen[{1}][1]);",
      Span, Number));
}

Lines Writer::findExtents(Lines &Declared) {
  Lines Afterwards;
  Lines Code = inspections(Declared, Afterwards);
  for (const Section &Part : R.Sections) {
    if (!Part.Doubt)
      continue;
    const Existence &How = *Part.Doubt;
    const std::string Own = span(*Part.Array);
    if (!How.Seen.empty()) {
      Lines Anew{R.Is == DataRegion::Kind::Own ? "{"
                                               : "if (looplift_inspects) {",
                 Own + ".length = 0;"};
      append(Anew, cover(Own, How.Uninspected.Pieces));
      for (const auto &[Number, IsOwn] : How.Seen)
        coverSeen(Own, Number, 1, Anew);
      Anew.emplace_back("}");
      append(Code, indented(std::move(Anew)));
    }
    std::string Longest;
    for (const Variable *Block : How.Blocks) {
      const std::string Next = "LOOPLIFT_ELEMENTS(" + Block->Name + ")";
      Longest = Longest.empty()
                    ? Next
                    : format("looplift_max({0}, {1})", Longest, Next);
      Used.add(Helper::Elements);
      Used.add(Helper::Clip);
      Used.addIf(How.Blocks.size() > 1, Helper::Extremes);
    }
    if (!Longest.empty())
      Code.emplace_back(
          format("if ({0}.length > 0 && ({1})) looplift_clip(&{0}, {2});", Own,
                 toC(sizesPass(R)), Longest));
    if (!How.IsGuessed)
      continue;
    Used.add(Helper::Twins);
    Declared.emplace_back(format("looplift_span {0} = {{{1}.array, 0, 0, "
                                 "{1}.size, 0};",
                                 known(Part), Own));
    append(Code, cover(known(Part), How.Certain.Pieces));
    for (const auto &[Number, IsOwn] : How.Seen)
      coverSeen(known(Part), Number, IsOwn, Code);
    Code.emplace_back(format("looplift_settle(&{0}, &{1});", Own, known(Part)));
  }
  append(Code, Afterwards);
  return Code;
}

} // namespace looplift
