// Calls that are loops over arrays: the standard algorithms, memcpy and memset.
#include "Facts/Fingerprint.h"
#include "Lowering.h"
#include "Syntax/Algorithms.h"

namespace looplift::lowering {

using Operand = std::pair<Place, QualType>;

void sweep(Context &Cx, Stmt &Node, llvm::function_ref<Expr()> Count,
           llvm::function_ref<void(const Expr &)> Body) {
  const SaveAndRestore Declarations(Cx.Here.DeclarationScope, &Node);
  const SaveAndRestore Temporaries(Cx.Here.TemporaryScope, &Node);
  Variable &Counter = temporary(Cx, Cx.AST.LongTy);
  Loop L;
  L.DeclaresCounter = true;
  Cx.Code.part(Node, [&] {
    L.Condition = below(Counter.value(), Count());
    store(Cx, {&Counter}, {0}, Cx.AST.LongTy);
  });
  Cx.Code.part(Node, [] {});
  Node.Node = std::move(L);
  if (Node.Source) {
    Counter.IsTemporary = false;
    Counter.Name = Cx.Vars.freshName("looplift_k");
  }
  Cx.Code.part(Node, [&] {
    const SaveAndRestore Locals(Cx.Here.DeclarationScope, &Cx.Code.current());
    const SaveAndRestore Own(Cx.Here.TemporaryScope, &Cx.Code.current());
    Cx.Code.conditionally(
        [&] { Cx.Stack.breakable(Node, [&] { Body(Counter.value()); }); });
  });
  Cx.Code.part(Node, [&] {
    store(Cx, {&Counter}, {Counter.value() + 1}, Cx.AST.LongTy);
  });
}

static Value apply(Context &Cx, const clang::Expr *Callable,
                   const FunctionDecl &F, ArrayRef<Operand> Arguments) {
  const bool IsLibrary = libraryRole(F) == LibraryRole::Math;
  std::vector<const clang::Expr *> Standing;
  for (const auto &[Argument, Parameter] :
       llvm::zip(Arguments, F.parameters())) {
    auto [At, T] = Argument;
    const QualType Wanted =
        Parameter->getType().getNonReferenceType().getUnqualifiedType();
    if (IsLibrary || !Cx.AST.hasSameUnqualifiedType(T, Wanted)) {
      load(Cx, At, T);
      At = materialize(Cx, {}, Wanted);
    }
    auto *Name = new (Cx.AST)
        OpaqueValueExpr(Callable->getBeginLoc(), Wanted, VK_LValue);
    Cx.Placeholders[Name] = At;
    Standing.push_back(Name);
  }
  if (IsLibrary)
    return {};
  const Place Object =
      Callable->getType()->isRecordType() ? place(Cx, Callable) : Place{};
  if (!canExpand(Cx, F)) {
    Cx.Code.opaque(Callable, calls(F) + ", whose effects are unknown");
    return {};
  }
  const QualType Returned = F.getReturnType();
  const OpaqueValueExpr Call(
      Callable->getBeginLoc(), Returned.getNonReferenceType(),
      Returned->isReferenceType() ? VK_LValue : VK_PRValue);
  const Value V = expand(Cx, Call, F, Object, Standing);
  return Returned->isReferenceType() ? load(Cx, V.Pointee, Call.getType()) : V;
}

namespace {
/// The rows that a count of bytes is made of: their shape, and how many.
struct Rows {
  std::vector<Expr> Shape;
  Expr Length = 1;
  Expr Count = Expr::unknown();
};
} // namespace

/// Unknown unless \p Bytes are whole elements, or whole rows, at all \p Starts.
static Rows rowsIn(Context &Cx, const Expr &Bytes, ArrayRef<Operand> Starts) {
  Rows Found;
  bool FitsInRow = true;
  const int64_t Size =
      Cx.AST.getTypeSizeInChars(Starts.front().second).getQuantity();
  for (const auto &[At, T] : Starts) {
    if (!At.isElement() || !At.isWhole())
      return {};
    const std::vector<Expr> &Shape = At.Var->RowShape;
    if (Shape.empty())
      continue;
    const Expr Offset =
        At.Subscripts.size() > Shape.size() ? At.Subscripts.back() : 0;
    FitsInRow &= atMost(Offset * Size + Bytes, Shape.back() * Size).isTrue();
    const bool StartsRow = llvm::all_of(llvm::drop_begin(At.Subscripts),
                                        [](const Expr &E) { return E == 0; });
    if (!StartsRow || (!Found.Shape.empty() && Found.Shape != Shape))
      Found.Length = Expr::unknown();
    Found.Shape = Shape;
  }
  if (FitsInRow)
    Found = {};
  for (const Expr &Length : Found.Shape)
    Found.Length = Found.Length * Length;
  const Division Parts = divide(withoutAssumptions(Bytes), Found.Length * Size);
  if (Found.Length.hasUnknown() || Bytes.hasUnknown() ||
      !Parts.Remainder.isFalse())
    return {};
  Found.Count = Parts.Quotient;
  return Found;
}

static void reduceElement(Context &Cx, const AlgorithmForm &Form,
                          const Variable &Sum, QualType T,
                          ArrayRef<Operand> Inputs) {
  Operand Term = Inputs.front();
  if (Form.Function) {
    const FunctionDecl &F = *calledBy(
        Form.Function, llvm::to_vector(llvm::make_second_range(Inputs)));
    Term.second = F.getReturnType().getNonReferenceType().getUnqualifiedType();
    Term.first =
        materialize(Cx, apply(Cx, Form.Function, F, Inputs), Term.second);
  } else if (Inputs.size() > 1 || !Form.Combiner) {
    for (const auto &[At, Type] : Inputs) {
      load(Cx, At, Type);
      Term.second = Type->isIntegerType() ? Term.second : Type;
    }
  }
  const FunctionDecl *F =
      Form.Combiner ? calledBy(Form.Combiner, {T, Term.second}) : nullptr;
  if (F)
    apply(Cx, Form.Combiner, *F, {{materialize(Cx, {}, T), T}, Term});
  else if (Form.Combiner)
    Cx.Code.opaque(Form.Combiner, "calls a function whose effects are unknown");
  // An integer would drop the fraction of each partial sum.
  const bool Adds =
      !Form.Combiner && (!T->isIntegerType() ||
                         (Term.second->isIntegerType() && !T->isBooleanType()));
  for (Access *Each : {&access(Cx, {&Sum}, T), &storeLeaf(Cx, {&Sum}, {}, T)})
    if (F)
      Each->Reduction = reductionBy(*F, T, Each->Compares);
    else if (Adds)
      Each->Reduction = ReductionOp::Add;
}

static void mapElement(Context &Cx, const AlgorithmForm &Form,
                       ArrayRef<Operand> Elements) {
  const ArrayRef<Operand> Inputs = Elements.drop_front(Form.Output ? 1 : 0);
  Value V;
  if (Form.Function)
    V = apply(Cx, Form.Function,
              *calledBy(Form.Function,
                        llvm::to_vector(llvm::make_second_range(Inputs))),
              Inputs);
  else if (Form.Value)
    V = value(Cx, Form.Value);
  else
    V = load(Cx, Inputs.front().first, Inputs.front().second);
  if (Form.Output)
    store(Cx, Elements.front().first, V, Elements.front().second);
}

/// Fills in how the body of the loop for \p Form is written.
static void describeBody(const AlgorithmForm &Form, const TokenLog &Tokens,
                         Algorithm &Into) {
  std::string Elements;
  for (size_t I = Form.Output ? 1 : 0; I < Into.Ranges.size(); ++I)
    Elements += (Elements.empty() ? "$"
                 : Form.Function  ? ", $"
                                  : " * $") +
                std::to_string(I);
  auto Add = [&](const std::string &Text) { Into.Pieces.back() += Text; };
  auto Keep = [&](const clang::Expr *E) {
    // `(plus())(a, b)` would be a cast to a function's type.
    const bool IsTemporary =
        isa<CXXTemporaryObjectExpr, CXXFunctionalCastExpr>(E);
    Add(IsTemporary ? "" : "(");
    Into.Operands.push_back(Tokens.ownText(E->getSourceRange()));
    Into.Pieces.emplace_back(IsTemporary ? "" : ")");
  };
  const std::string Target = Into.Result ? Into.Result->Name : "$0";
  Into.Pieces = {Form.Output || Form.Reduces ? Target + " = " : ""};
  if (Form.Combiner)
    Keep(Form.Combiner);
  if (Form.Reduces)
    Add(Form.Combiner ? "(" + Target + ", " : Target + " + ");
  if (Form.Value || Form.Function)
    Keep(Form.Value ? Form.Value : Form.Function);
  Add(Form.Function ? "(" + Elements + ")" : Elements);
  Add(Form.Combiner ? ");" : ";");
  Into.OnlyMoves = Form.Output && !Form.Function;
}

/// Gives the loop \p Node, which is the call \p E, its text.
static void spellAlgorithm(Context &Cx, const CallExpr &E,
                           const AlgorithmForm &Form, Algorithm Text,
                           Stmt &Node) {
  Loop &L = std::get<Loop>(Node.Node);
  Spelling &Whole = *Node.Source;
  if (Cx.File.Text.HasFingerprints)
    L.Fingerprint = fingerprintOf(E, *Cx.Site.Function, Cx.File);
  describeBody(Form, Cx.Tokens, Text);
  L.Header = Cx.Tokens.ownText(E.getCallee()->getSourceRange());
  if (Form.Start)
    Text.Start = Cx.Tokens.ownText(Form.Start->getSourceRange());
  Node.Children[2]->Source =
      Spelling{{L.Header.End, Whole.Text.End}, Whole.IsEditable};
  L.WhyNotCanonical = Cx.Here.Frozen;
  if (L.Header.empty() || L.Header.Begin != Whole.Text.Begin ||
      llvm::is_contained(Text.Operands, Span{}) ||
      (Form.Start && (Text.Start.empty() ||
                      Cx.File.Text.Source.slice(Text.Start).contains('\n'))))
    L.WhyNotCanonical = "a macro holds a part of the call";
  else if (!Cx.File.Text.canRepeat(Whole.Text) ||
           (Cx.File.Text.IsCxx && !Cx.File.Text.IsCxx11))
    L.WhyNotCanonical = "its text cannot be written as a loop";
  else if (Form.Reduces && findIn<Access>(Node, [](const Access &A) {
             return A.IsWrite && !A.At.isVariable();
           }))
    L.WhyNotCanonical = "it writes to an array in the middle of an expression";
  L.Library = std::move(Text);
}

std::optional<Value> algorithm(Context &Cx, const CallExpr &E,
                               Stmt *Statement) {
  const std::optional<AlgorithmForm> Form = algorithmForm(E);
  if (!Form || (Statement && Form->Reduces))
    return std::nullopt;
  std::vector<const clang::Expr *> Starts = Form->Inputs;
  if (Form->Output)
    Starts.insert(Starts.begin(), Form->Output);
  if (!llvm::all_of(Starts, isPure) || !isPure(Form->End     ? Form->End
                                               : Form->Count ? Form->Count
                                                             : Form->Bytes))
    return std::nullopt;
  std::vector<Operand> Ranges;
  Rows Extent;
  Place End;
  const size_t Measured = Form->Output && !Form->Inputs.empty() ? 1 : 0;
  auto Measure = [&] {
    Ranges.clear();
    for (const clang::Expr *Start : Starts)
      Ranges.emplace_back(value(Cx, Start).Pointee, elementAt(Start));
    if (Form->Bytes) {
      Extent = rowsIn(Cx, integer(Cx, Form->Bytes), Ranges);
    } else if (Form->Count) {
      Extent.Count = subscript(Cx, Form->Count);
    } else {
      End = value(Cx, Form->End).Pointee;
      Extent.Count = distance(Ranges[Measured].first, End);
    }
    return Extent.Count;
  };
  // Bytes that are not whole elements of arrays stay a call of the library.
  if (Form->Bytes) {
    aside(Cx, [&] { Measure(); });
    if (Extent.Count.hasUnknown())
      return std::nullopt;
  }

  const QualType T = E.getType().getUnqualifiedType();
  Algorithm Text;
  Text.Name = Form->Name;
  if (Form->Reduces) {
    Variable &Sum = temporary(Cx, T);
    Sum.IsTemporary = Cx.Stack.inCallee();
    Sum.Name = Cx.Vars.freshName("looplift_sum");
    Sum.DeclaredAt = &Cx.Code.append(Declaration{&Sum, Sum.Name}, &E);
    store(Cx, {&Sum}, Form->Start ? value(Cx, Form->Start) : Value{0}, T);
    Text.Result = &Sum;
  }
  Stmt &Node = Statement ? *Statement : Cx.Code.append(Block{}, &E);
  if (Form->Reduces && !Cx.Stack.inCallee() && !Cx.Here.InNestedRegion) {
    const Span Own = Cx.Tokens.ownText(E.getSourceRange());
    Node.Source = Spelling{.Text = Own.empty() ? Span{Node.At, Node.At} : Own,
                           .IsEditable = !Own.empty() && Cx.Here.Frozen.empty(),
                           .IsInBlock = true,
                           .IsExpression = true};
  }

  // The elements at the subscripts in Indices, which lack the inner ones yet.
  std::vector<Expr> Indices;
  std::function<void(const Expr &)> Visit = [&](const Expr &Index) {
    Indices.push_back(Index);
    if (Indices.size() <= Extent.Shape.size()) {
      sweep(
          Cx, Cx.Code.append(Block{}, Node.At),
          [&] { return Extent.Shape[Indices.size() - 1]; }, Visit);
      return;
    }
    Expr Flat = Indices.front();
    for (const auto &[Length, Inner] :
         llvm::zip(Extent.Shape, llvm::drop_begin(Indices)))
      Flat = Flat * Length + Inner;
    std::vector<Operand> Elements = Ranges;
    for (auto &[At, Type] : Elements) {
      if (Extent.Shape.empty() || At.Var->RowShape.empty()) {
        At = promoted(Cx, moved(Cx, At, Flat));
        continue;
      }
      const Expr Row = At.Subscripts.front();
      At.Subscripts = Indices;
      At.Subscripts.front() = Row + Indices.front();
    }
    if (Text.Result)
      reduceElement(Cx, *Form, *Text.Result, T, Elements);
    else
      mapElement(Cx, *Form, Elements);
  };
  sweep(
      Cx, Node,
      [&] {
        Measure();
        for (auto &[At, Type] : Ranges) {
          if (At.isElement())
            At.Subscripts.resize(At.Var->rank(), 0);
          else
            At = allElements(Cx, At);
          Text.Ranges.push_back(At);
          if (Node.Source && At.isElement())
            Text.Reads.push_back(&access(Cx, {At.Var}, Cx.AST.VoidPtrTy));
        }
        return Extent.Count;
      },
      Visit);
  Text.RowLength = Extent.Length;
  const bool MayBeMeasured = Extent.Count.hasUnknown() && End.isElement();
  if (MayBeMeasured) {
    Text.End = End;
    Text.Measured = Measured;
    Text.Counter = Indices.front().atom()->Sym->Var;
  }
  const Variable *Sum = Text.Result;
  if (Node.Source) {
    const bool AreArrays = llvm::all_of(Text.Ranges, [](const Place &P) {
      return P.isElement() && P.isWhole();
    });
    spellAlgorithm(Cx, E, *Form, std::move(Text), Node);
    if (!AreArrays || (Extent.Count.hasUnknown() && !MayBeMeasured))
      std::get<Loop>(Node.Node).WhyUncounted = Algorithm::Unmeasured;
  }
  return Sum ? load(Cx, {Sum}, T) : Value{};
}

} // namespace looplift::lowering
