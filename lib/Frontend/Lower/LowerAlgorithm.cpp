// Calls that are loops over arrays: the standard algorithms, memcpy and memset.
#include "Facts/Fingerprint.h"
#include "Lowering.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {

using llvm::SaveAndRestore;

void Lowering::sweep(Stmt &Node, llvm::function_ref<Expr()> Count,
                     llvm::function_ref<void(const Expr &)> Body) {
  const SaveAndRestore Declarations(DeclarationScope, &Node);
  const SaveAndRestore Temporaries(TemporaryScope, &Node);
  Variable &Counter = temporary(Context.LongTy);
  Loop L;
  L.DeclaresCounter = true;
  part(Node, [&] {
    L.Condition = below(Counter.value(), Count());
    store({&Counter}, {0}, Context.LongTy, nullptr);
  });
  part(Node, [] {});
  Node.Node = std::move(L);
  if (Node.Source) {
    Counter.IsTemporary = false;
    Counter.Name = freshName("looplift_k");
  }
  part(Node, [&] {
    const SaveAndRestore Under(Uncertainty, Uncertainty + 1);
    const SaveAndRestore Locals(DeclarationScope, Current);
    const SaveAndRestore Own(TemporaryScope, Current);
    Frames.back().Breakable.push_back(&Node);
    Body(Counter.value());
    Frames.back().Breakable.pop_back();
  });
  part(Node, [&] {
    store({&Counter}, {Counter.value() + 1}, Context.LongTy, nullptr);
  });
}

Lowering::Value Lowering::apply(const clang::Expr *Callable,
                                const clang::FunctionDecl &F,
                                llvm::ArrayRef<Operand> Arguments) {
  const bool IsLibrary = libraryRole(F) == LibraryRole::Math;
  std::vector<const clang::Expr *> Standing;
  for (const auto &[Argument, Parameter] :
       llvm::zip(Arguments, F.parameters())) {
    auto [At, T] = Argument;
    const clang::QualType Wanted =
        Parameter->getType().getNonReferenceType().getUnqualifiedType();
    if (IsLibrary || !Context.hasSameUnqualifiedType(T, Wanted)) {
      load(At, T, nullptr);
      At = materialize({}, Wanted);
    }
    auto *Name = new (Context) clang::OpaqueValueExpr(Callable->getBeginLoc(),
                                                      Wanted, clang::VK_LValue);
    Placeholders[Name] = At;
    Standing.push_back(Name);
  }
  if (IsLibrary)
    return {};
  const Place Object =
      Callable->getType()->isRecordType() ? place(Callable) : Place{};
  if (!canExpand(F)) {
    opaque(Callable, "calls " + quoteCallee(F.getNameAsString()) +
                         ", whose effects are unknown");
    return {};
  }
  const clang::QualType Returned = F.getReturnType();
  const clang::OpaqueValueExpr Call(
      Callable->getBeginLoc(), Returned.getNonReferenceType(),
      Returned->isReferenceType() ? clang::VK_LValue : clang::VK_PRValue);
  const Value V = expand(Call, F, Object, Standing);
  return Returned->isReferenceType() ? load(V.Pointee, Call.getType(), nullptr)
                                     : V;
}

/// The rows that a count of bytes is made of: their shape, and how many.
struct Lowering::Rows {
  std::vector<Expr> Shape;
  Expr Length = 1;
  Expr Count = Expr::unknown();
};

/// Unknown unless \p Bytes are whole elements, or whole rows, at all \p Starts.
Lowering::Rows Lowering::rowsIn(const Expr &Bytes,
                                llvm::ArrayRef<Operand> Starts) const {
  Rows Found;
  bool FitsInRow = true;
  const int64_t Size =
      Context.getTypeSizeInChars(Starts.front().second).getQuantity();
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

void Lowering::reduceElement(const AlgorithmForm &Form, const Variable &Sum,
                             clang::QualType T,
                             llvm::ArrayRef<Operand> Inputs) {
  Operand Term = Inputs.front();
  if (Form.Function) {
    const clang::FunctionDecl &F = *calledBy(
        Form.Function, llvm::to_vector(llvm::make_second_range(Inputs)));
    Term.second = F.getReturnType().getNonReferenceType().getUnqualifiedType();
    Term.first = materialize(apply(Form.Function, F, Inputs), Term.second);
  } else if (Inputs.size() > 1 || !Form.Combiner) {
    for (const auto &[At, Type] : Inputs) {
      load(At, Type, nullptr);
      Term.second = Type->isIntegerType() ? Term.second : Type;
    }
  }
  const clang::FunctionDecl *F =
      Form.Combiner ? calledBy(Form.Combiner, {T, Term.second}) : nullptr;
  if (F)
    apply(Form.Combiner, *F, {{materialize({}, T), T}, Term});
  else if (Form.Combiner)
    opaque(Form.Combiner, "calls a function whose effects are unknown");
  // An integer would drop the fraction of each partial sum.
  const bool Adds =
      !Form.Combiner && (!T->isIntegerType() ||
                         (Term.second->isIntegerType() && !T->isBooleanType()));
  for (Access *Each :
       {&access({&Sum}, T, nullptr), &storeLeaf({&Sum}, {}, T, nullptr)})
    if (F)
      Each->Reduction = reductionBy(*F, T, Each->Compares);
    else if (Adds)
      Each->Reduction = ReductionOp::Add;
}

void Lowering::mapElement(const AlgorithmForm &Form,
                          llvm::ArrayRef<Operand> Elements) {
  const llvm::ArrayRef<Operand> Inputs =
      Elements.drop_front(Form.Output ? 1 : 0);
  Value V;
  if (Form.Function)
    V = apply(Form.Function,
              *calledBy(Form.Function,
                        llvm::to_vector(llvm::make_second_range(Inputs))),
              Inputs);
  else if (Form.Value)
    V = value(Form.Value);
  else
    V = load(Inputs.front().first, Inputs.front().second, nullptr);
  if (Form.Output)
    store(Elements.front().first, V, Elements.front().second, nullptr);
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
        llvm::isa<clang::CXXTemporaryObjectExpr, clang::CXXFunctionalCastExpr>(
            E);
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
void Lowering::spellAlgorithm(const clang::CallExpr &E,
                              const AlgorithmForm &Form, Algorithm Text,
                              Stmt &Node) {
  Loop &L = std::get<Loop>(Node.Node);
  Spelling &Whole = *Node.Source;
  if (File.Text.HasFingerprints)
    L.Fingerprint = fingerprintOf(E, *Site.Function, File);
  describeBody(Form, File.Tokens, Text);
  L.Header = File.Tokens.ownText(E.getCallee()->getSourceRange());
  if (Form.Start)
    Text.Start = File.Tokens.ownText(Form.Start->getSourceRange());
  Node.Children[2]->Source =
      Spelling{{L.Header.End, Whole.Text.End}, Whole.IsEditable};
  L.WhyNotCanonical = Frozen;
  if (L.Header.empty() || L.Header.Begin != Whole.Text.Begin ||
      llvm::is_contained(Text.Operands, Span{}) ||
      (Form.Start && (Text.Start.empty() ||
                      File.Text.Source.slice(Text.Start).contains('\n'))))
    L.WhyNotCanonical = "a macro holds a part of the call";
  else if (!File.Text.canRepeat(Whole.Text) ||
           (File.Text.IsCxx && !File.Text.IsCxx11))
    L.WhyNotCanonical = "its text cannot be written as a loop";
  else if (Form.Reduces && findIn(Node, [](const Stmt &At) {
             const Access *A = At.as<Access>();
             return A && A->IsWrite && !A->At.isVariable();
           }))
    L.WhyNotCanonical = "it writes to an array in the middle of an expression";
  L.Library = std::move(Text);
}

std::optional<Lowering::Value> Lowering::algorithm(const clang::CallExpr &E,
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
      Ranges.emplace_back(value(Start).Pointee, elementAt(Start));
    if (Form->Bytes) {
      Extent = rowsIn(integer(Form->Bytes), Ranges);
    } else if (Form->Count) {
      Extent.Count = subscript(Form->Count);
    } else {
      End = value(Form->End).Pointee;
      Extent.Count = distance(Ranges[Measured].first, End);
    }
    return Extent.Count;
  };
  // Bytes that are not whole elements of arrays stay a call of the library.
  if (Form->Bytes) {
    Stmt Trial;
    Trial.At = Current->At;
    inside(Trial, [&] { Measure(); });
    MemberRefs.clear();
    if (Extent.Count.hasUnknown())
      return std::nullopt;
  }

  const clang::QualType T = E.getType().getUnqualifiedType();
  Algorithm Text;
  Text.Name = Form->Name;
  if (Form->Reduces) {
    Variable &Sum = temporary(T);
    Sum.IsTemporary = inCallee();
    Sum.Name = freshName("looplift_sum");
    Sum.DeclaredAt = &append(Declaration{&Sum, Sum.Name}, position(&E));
    store({&Sum}, Form->Start ? value(Form->Start) : Value{0}, T, nullptr);
    Text.Result = &Sum;
  }
  Stmt &Node = Statement ? *Statement : append(Block{}, position(&E));
  if (Form->Reduces && !inCallee() && !InNestedRegion) {
    const Span Own = File.Tokens.ownText(E.getSourceRange());
    Node.Source = Spelling{.Text = Own.empty() ? Span{Node.At, Node.At} : Own,
                           .IsEditable = !Own.empty() && Frozen.empty(),
                           .IsInBlock = true,
                           .IsExpression = true};
  }

  // The elements at the subscripts in Indices, which lack the inner ones yet.
  std::vector<Expr> Indices;
  std::function<void(const Expr &)> Visit = [&](const Expr &Index) {
    Indices.push_back(Index);
    if (Indices.size() <= Extent.Shape.size()) {
      sweep(
          append(Block{}, Node.At),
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
        At = promoted(moved(At, Flat));
        continue;
      }
      const Expr Row = At.Subscripts.front();
      At.Subscripts = Indices;
      At.Subscripts.front() = Row + Indices.front();
    }
    if (Text.Result)
      reduceElement(*Form, *Text.Result, T, Elements);
    else
      mapElement(*Form, Elements);
  };
  sweep(
      Node,
      [&] {
        Measure();
        for (auto &[At, Type] : Ranges) {
          if (At.isElement())
            At.Subscripts.resize(At.Var->rank(), 0);
          else
            At = allElements(At);
          Text.Ranges.push_back(At);
          if (Node.Source && At.isElement())
            Text.Reads.push_back(&access({At.Var}, Context.VoidPtrTy, nullptr));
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
    spellAlgorithm(E, *Form, std::move(Text), Node);
    if (!AreArrays || (Extent.Count.hasUnknown() && !MayBeMeasured))
      std::get<Loop>(Node.Node).WhyUncounted = Algorithm::Unmeasured;
  }
  return Sum ? load({Sum}, T, nullptr) : Value{};
}

} // namespace looplift
