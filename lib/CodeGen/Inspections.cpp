// The code that finds out, at run time, how much of each section exists.
#include "DataRegions.h"
#include "llvm/Support/xxhash.h"

namespace looplift {

namespace {

/// Writes the slice of one kernel as serial code of its own.
class SliceWriter {
public:
  SliceWriter(const DataRegion &R, const Inspection &Own) : R(R), Own(Own) {}

  Code write() const {
    std::vector<std::string> Names;
    for (const Variable *V : Own.Code.Locals)
      Names.push_back(nameOf(*V) + " = 0");
    if (hasJump(*Own.Loop, [](const Stmt &) { return true; }))
      Names.emplace_back("looplift_jump = 0");
    Code Start;
    Code End;
    std::set<unsigned> Numbers;
    for (const auto &[At, Number] : Own.Separates)
      if (Numbers.insert(Number).second) {
        Start +=
            format("looplift_owners looplift_owners{0} = {{0, 0, 0};", Number);
        End += format("__builtin_free(looplift_owners{0}.owner);", Number);
      }
    if (!Numbers.empty())
      Names.emplace_back("looplift_turn = 0");
    return enclosed(when(Own.When, "{"),
                    {"long " + llvm::join(Names, ", ") + ";", Start,
                     statement(*Own.Loop), End},
                    "}");
  }

private:
  static std::string nameOf(const Variable &V) {
    return format("{0}{1}",
                  identifier("looplift_of_", V.IsTemporary ? "x" : V.Name),
                  V.Id);
  }

  bool isInside(const Symbol &S) const {
    return S.DefinedAt && Own.Loop->contains(*S.DefinedAt);
  }

  /// The user's text in \p Opaque, with its names declared anew.
  Expr restated(const Atom &Opaque) const {
    std::set<std::string> Locals;
    for (const Expr &Operand : Opaque.Args)
      if (const Symbol *S = Operand.atom() ? Operand.atom()->Sym : nullptr;
          S && isInside(*S))
        Locals.insert(format("const {0} {1} = ({0}){2}; ", S->Var->Type.Name,
                             S->Var->Name, nameOf(*S->Var)));
    return local(Locals.empty() ? Opaque.Text
                                : "__extension__ ({ " + llvm::join(Locals, "") +
                                      Opaque.Text + "; })");
  }

  Expr renamed(const Expr &E) const {
    return withoutAssumptions(E)
        .rewrite([&](const Atom &A) {
          return A.Is == Atom::Kind::Opaque ? std::optional(restated(A))
                                            : std::nullopt;
        })
        .rewrite([&](const Atom &A) {
          return A.Sym && isInside(*A.Sym)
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

  Code land(const Stmt &S, bool Continues) const {
    return only(hasJump(S,
                        [&](const Stmt &J) {
                          const Jump &To = *J.as<Jump>();
                          return To.Target == &S &&
                                 (To.Is == Jump::Kind::Continue) == Continues;
                        }),
                format("if (looplift_jump == {0}) looplift_jump = 0;",
                       numberOf(S, Continues)));
  }

  std::vector<Expr> subscripts(const Access &A) const {
    std::vector<Expr> Result;
    Result.reserve(A.At.Subscripts.size());
    for (const Expr &E : A.At.Subscripts)
      Result.push_back(renamed(E));
    return Result;
  }

  Code list(const Access &A) const {
    const RowSection &Part =
        *llvm::find_if(R.Rows, [&](const RowSection &Each) {
          return Each.Table == &A.At.Var->table() &&
                 Each.Rows->Rows->Offset == A.At.Var->Rows->Offset;
        });
    std::vector<Expr> At = subscripts(A);
    Code Result = seeRow("looplift_listed", *Part.Rows, At, Part.IsWritten);
    At[Part.Table->rank()] = 0;
    if (Part.NeedsFirst)
      Result += seeRow("looplift_listed", *Part.Rows, At, Part.IsWritten);
    return Result;
  }

  std::string element(const Access &A) const {
    const Variable &V = *A.At.Var;
    const std::vector<Expr> Subscripts = subscripts(A);
    if (!V.Rows && !V.HasClassRows && A.At.Field.empty())
      return subscripted(V.Name, Subscripts);
    return format("*(const __{0}INT{1}_TYPE__ *)(const void *)({2} + {3})",
                  A.Type.IsSigned ? "" : "U", A.Type.Bits,
                  addressInRows(V, Subscripts), A.At.FieldOffset);
  }

  Code access(const Stmt &S, const Access &A) const {
    Code Result;
    if (const auto Seen = Own.Sees.find(&S); Seen != Own.Sees.end())
      Result += format("looplift_see(looplift_seen[{0}], {1});", Seen->second,
                       text(A.At.Subscripts.front()));
    if (const auto Test = Own.Separates.find(&S); Test != Own.Separates.end())
      Result += format(
          "looplift_note_owner(&looplift_owners{0}, {1}, looplift_turn, "
          "{2}, looplift_seen[{0}]);",
          Test->second, text(A.At.Subscripts.front()), A.IsWrite ? 1 : 0);
    if (Own.Lists.contains(&S))
      Result += list(A);
    if (Own.Code.Loads.contains(&S) && A.At.Var->Rows && R.keepsTables())
      Result += seeRow("looplift_loaded", *A.At.Var, subscripts(A), false);
    if (Own.Code.Loads.contains(&S))
      Result += format("{0} = (long){1};", nameOf(*A.Result), element(A));
    else if (A.IsWrite && A.At.isVariable())
      Result +=
          format("{0} = {1};", nameOf(*A.At.Var), text(A.Stored.value_or(0)));
    return Result;
  }

  Code loop(const Stmt &S) const {
    const Loop &L = S.loop();
    const InductionInfo *C =
        hasFixedCount(S, *Own.Loop) ? S.counting() : nullptr;
    const Code Test{statement(S.test()),
                    C ? "" : "if (" + text(negation(L.Condition)) + ") break;"};
    // The bounds of a loop that counts may be read from an array.
    return {statement(S.init()),
            block(C ? format("for ({0} = {1}; {0} {2} ({3}); {0} {4}= {5})",
                             nameOf(counterOf(S)), text(C->Start),
                             C->Downward ? ">=" : "<=", text(C->Limit),
                             C->Downward ? "-" : "+", text(C->Stride))
                    : "for (;;)",
                  {only(!L.TestsLast, Test),
                   only(&S == Own.Innermost && !Own.Separates.empty(),
                        "looplift_turn++;"),
                   statement(S.body()), land(S, /*Continues=*/true),
                   only(mayJump(S.body()), "if (looplift_jump) break;"),
                   statement(S.increment()), only(L.TestsLast, Test)}),
            land(S, /*Continues=*/false)};
  }

  Code statements(llvm::ArrayRef<std::unique_ptr<Stmt>> Rest) const {
    Code Result;
    for (; !Rest.empty(); Rest = Rest.drop_front()) {
      Result += statement(*Rest.front());
      if (has(*Rest.front()) && mayJump(*Rest.front())) {
        const Code Later = statements(Rest.drop_front());
        return {Result,
                only(!Later.empty(), block("if (!looplift_jump)", Later))};
      }
    }
    return Result;
  }

  Code statement(const Stmt &S) const {
    if (!has(S))
      return {};
    if (const Access *A = S.as<Access>())
      return access(S, *A);
    if (const Jump *J = S.as<Jump>())
      return format("looplift_jump = {0};",
                    numberOf(*J->Target, J->Is == Jump::Kind::Continue));
    if (S.as<Loop>())
      return loop(S);
    const Branch *B = S.as<Branch>();
    if (!B)
      return {statements(S.Children), land(S, /*Continues=*/false)};
    if (Own.Code.Assumed.contains(&S))
      return {statement(S.head()), statement(S.thenBranch()),
              statement(S.elseBranch())};
    // An arm may change what the condition reads.
    if (!has(S.thenBranch()) && !has(S.elseBranch()))
      return statement(S.head());
    return {statement(S.head()),
            block("if (" + text(B->Condition) + ")", statement(S.thenBranch())),
            only(has(S.elseBranch()), orElse(statement(S.elseBranch())))};
  }

  const DataRegion &R;
  const Inspection &Own;
};

} // namespace

/// Only then are the subscripts what the analysis takes them for.
static Expr sizesPass(const DataRegion &R) {
  std::vector<std::string> Tests;
  for (const Expr &Test : R.Guard)
    Tests.push_back(R.Guard.size() == 1 ? toC(Test) : "(" + toC(Test) + ")");
  return Tests.empty() ? 1 : local(llvm::join(Tests, " && "));
}

/// The arrays that the inspections of \p R read.
static std::set<const Variable *, ById> inputsOf(const DataRegion &R) {
  std::set<const Variable *, ById> Result;
  for (const Inspection &Each : R.Inspections)
    for (const Stmt *Load : Each.Code.Loads)
      Result.insert(&Load->as<Access>()->At.Var->table());
  for (const RowSection &Part : R.Rows)
    if (Part.IsInspected)
      Result.insert(Part.Table);
  return Result;
}

/// Declares the values by which a data manager knows the result of \p Slices.
static Code declareKey(const DataRegion &R, const Code &Slices) {
  std::vector<std::string> Key;
  for (const Inspection &Each : R.Inspections)
    for (const Symbol *Input : Each.Code.Inputs)
      Key.push_back(Input->Var->Type.Is == ValueType::Kind::Floating &&
                            Input->Var->Is == Variable::Kind::Scalar
                        ? "looplift_bits(" + Input->Var->Name + ")"
                        : "(long)(" + toC(Expr(*Input)) + ")");
  std::string Spans;
  for (const Variable *V : inputsOf(R)) {
    Key.push_back(format("(long){0}, (long)sizeof *{0}", V->Name));
    Spans += "&" + span(*V) + ", ";
  }
  std::string Text = llvm::join(Key, ",");
  anyNode(Slices, [&](const CodeNode &Node) {
    const auto *Line = Node.as<CodeNode::Line>();
    Text += Line ? Line->Text
                 : format("{0}{1}", Node.as<CodeNode::Block>()->Open,
                          Node.Children.size());
    return false;
  });
  Key.insert(Key.begin(), format("{0}L", llvm::xxh3_64bits(Text) >> 1));
  return {"const long looplift_inputs[] = {" + llvm::join(Key, ", ") + "};",
          only(R.Remembers, "const looplift_span *const looplift_read[] = {" +
                                Spans + "0};")};
}

static Code coverSeen(const std::string &Span, unsigned Number,
                      const Expr &When) {
  return only(!When.isFalse(),
              format("if (looplift_seen[{1}][0] <= looplift_seen[{1}][1]{2}) "
                     "looplift_cover(&{0}, looplift_seen[{1}][0], "
                     "looplift_seen[{1}][1]);",
                     Span, Number,
                     When.isTrue() ? "" : " && (" + toC(When) + ")"));
}

static void narrow(const DataRegion &R, const Section &Part, Narrowing &Into) {
  const Existence &How = *Part.Doubt;
  const std::string Own = span(*Part.Array);
  Code Anew{Own + ".length = 0;", cover(Own, How.Uninspected.Pieces)};
  for (const auto &[Number, IsOwn] : How.Seen)
    Anew += coverSeen(Own, Number, 1);
  if (!How.Seen.empty())
    Into.Statements += R.Is == DataRegion::Kind::Own
                           ? Anew
                           : block("if (looplift_inspects)", Anew);
  std::string Longest;
  for (const Variable *Block : How.Blocks) {
    const std::string Next = "LOOPLIFT_ELEMENTS(" + Block->Name + ")";
    Longest = Longest.empty() ? Next
                              : format("looplift_max({0}, {1})", Longest, Next);
  }
  if (!Longest.empty())
    Into.Statements +=
        format("if ({0}.length > 0 && ({1})) looplift_clip(&{0}, {2});", Own,
               toC(sizesPass(R)), Longest);
  if (!How.IsGuessed)
    return;
  const std::string Known = knownSpan(Part);
  Into.Declarations += format(
      "looplift_span {0} = {{{1}.array, 0, 0, {1}.size, 0};", Known, Own);
  Into.Statements += cover(Known, How.Certain.Pieces);
  for (const auto &[Number, IsOwn] : How.Seen)
    Into.Statements += coverSeen(Known, Number, IsOwn);
  Into.Statements += format("looplift_settle(&{0}, &{1});", Own, Known);
}

Narrowing narrowSpans(const DataRegion &R) {
  Narrowing Result;
  Code Slices;
  for (const Inspection &Each : R.Inspections)
    Slices += SliceWriter(R, Each).write();
  const bool Recalls = !Slices.empty() && R.Is != DataRegion::Kind::Own;
  const unsigned Results = std::max(R.inspectionResults(), 1U);
  const std::string Key =
      format("looplift_inputs, (long)(sizeof looplift_inputs / sizeof(long)), "
             "looplift_seen, {0}",
             Results);
  if (!Slices.empty())
    Result = {declaration(
                  "looplift_seen",
                  "long looplift_seen[][2] = {" +
                      llvm::join(std::vector<std::string>(
                                     Results, "{__LONG_MAX__, -__LONG_MAX__}"),
                                 ", ") +
                      "};"),
              block(Recalls ? "if (looplift_inspects == 2)"
                            : "if (" + toC(sizesPass(R)) + ")",
                    Slices)};
  Result.Declarations +=
      {only(R.inspectsRows(),
            format("LOOPLIFT_ROW_LIST(looplift_listed, {0});",
                   llvm::any_of(R.Rows, std::mem_fn(&RowSection::IsWritten))
                       ? 0
                       : 1)),
       only(R.keepsTables(), "LOOPLIFT_ROW_LIST(looplift_loaded, 1);")};
  if (Recalls)
    Result.Declarations += {
        declareKey(R, Slices),
        format("const int looplift_inspects = ({0}) ? looplift_recall({1}, "
               "{2}) : 0;",
               toC(sizesPass(R)), Key,
               llvm::any_of(R.Inspections, std::mem_fn(&Inspection::IsRequired))
                   ? 1
                   : 0)};
  for (const Section &Part : R.Sections)
    if (Part.Doubt) {
      narrow(R, Part, Result);
      if (R.runsInPasses())
        Result.Statements += format("looplift_split_clip(&{0}, &{1});",
                                    span(*Part.Array), knownSpan(Part));
    }
  if (Recalls && R.Remembers)
    Result.Statements += format(
        "if (looplift_inspects == 2) looplift_remember({0}, looplift_read){1};",
        Key,
        R.keepsTables()
            ? ", looplift_remember_rows(&looplift_listed, &looplift_loaded)"
            : "");
  return Result;
}

} // namespace looplift
