// What the files of the lowering share. A function that takes an expression
// appends its effects to the current block and returns what it evaluates to.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_LOWERING_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_LOWERING_H

#include "Facts/Lambdas.h"
#include "Facts/Sites.h"
#include "Facts/StatedEffects.h"
#include "MemberRefTable.h"
#include "Syntax/Containers.h"
#include "Syntax/Library.h"
#include "VariableTable.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift::lowering {

// The IR's own Expr and Stmt hide Clang's.
using namespace clang;
using llvm::SaveAndRestore;

/// What one pass over a region learns that its earlier statements needed to
/// know. The region is lowered again until nothing is added.
struct LoweringFacts {
  /// Members that code names. Only these follow a pointer when it moves.
  llvm::DenseSet<const FieldDecl *> UsedFields;
  /// Those that the region itself names, and so may access.
  llvm::DenseSet<const FieldDecl *> NamedFields;
  /// Types, and declarations of small arrays, that a run-time subscript
  /// selects.
  llvm::DenseSet<const void *> Indexed;
  /// Those types, and the types of their members.
  llvm::DenseSet<const void *> InElements;
  /// Declarations of the pointers to objects that are assigned, or tested.
  llvm::DenseSet<const void *> Assigned, Tested;

  /// Closures that are copied outside a kernel, and so have more than one name.
  ClosureTypes Copied;

  size_t size() const {
    return Copied.size() + UsedFields.size() + NamedFields.size() +
           Indexed.size() + Assigned.size() + Tested.size();
  }
};

/// What the code at hand is inside of. A construct sets its members for as long
/// as it is being lowered.
struct Surroundings {
  /// The statements that end the lives of new variables and temporaries.
  Stmt *DeclarationScope, *TemporaryScope;
  /// Where the innermost of the user's blocks ends.
  unsigned BlockEnd = 0;
  /// Inside code that must stay exactly as it is, and why.
  std::string Frozen = {};
  /// Inside a called function's own region, which is translated by itself.
  bool InNestedRegion = false;
  /// Inside a statement whose `omp atomic` is set aside.
  bool InAtomic = false;
  /// The characters at hand are a string, and no other array's bytes.
  bool IsText = false;
  /// Inside an integer that only serves as a floating-point number.
  bool IsData = false;
  /// The aggregate whose initialiser is at hand.
  Place Initializing = {};
  /// The update that the current statement consists of, if it can be atomic.
  const Stmt *Updating = nullptr;
  /// The statement that ends a `({ ... })` whose value is used.
  const clang::Stmt *GivesValue = nullptr;
};

/// One pass over a region.
struct Context {
  template <typename T> using ByExpr = llvm::DenseMap<const clang::Expr *, T>;

  const ParsedFile &File;
  const Usage &Uses;
  const RegionSite &Site;
  LoweringFacts &Known;
  Region &Result;
  ASTContext &AST = File.Context;
  const TokenLog &Tokens = File.Tokens;
  Lambdas Restated = findRestatableLambdas(File, Uses, *Site.Function,
                                           Site.Text, Known.Copied);
  bool HasLabels = anyUnder(Site.Function->getBody(), llvm::IsaPred<LabelStmt>);

  CallStack Stack{*Site.Function};
  StmtBuilder Code{File, Stack, *Result.Body};
  VariableTable Vars{*Site.Function, Result};
  MemberRefTable Refs{File, Stack, Code};
  Surroundings Here{Result.Body.get(), Result.Body.get()};
  /// What the arguments stand for that an algorithm passes to a function.
  ByExpr<Place> Placeholders{};
  /// The reductions, by the expressions that name their variables.
  ByExpr<ReductionUpdate> Accumulators{};
};

/// The value of an expression, as far as it is an integer or a pointer.
struct Value {
  Expr Integer = Expr::unknown();
  /// Integer is right only modulo the size of its type.
  bool MayWrap = false;
  /// For an object: a temporary that holds it.
  Place Pointee = {};
  bool IsFinite = false;
};

inline Value pointingTo(Place P) {
  return {Expr::unknown(), false, std::move(P)};
}
inline bool isWholeVariable(const Place &P) {
  return P.isVariable() && P.isWhole();
}
inline bool isObject(const Place &P) {
  return isWholeVariable(P) && P.Var->IsObject;
}

enum class Copy : std::uint8_t {
  All,
  /// Only the members that code names.
  Used,
  /// The same, into the parts of a pointer that has been made to lead to the
  /// source.
  Rebind,
};

// Statements: LowerStmt.cpp.
void statement(Context &Cx, const clang::Stmt *S, bool IsInBlock = false);
void contents(Context &Cx, const clang::Stmt *S, Stmt &Node);
void statements(Context &Cx, ArrayRef<const clang::Stmt *> List);

// Loops: LowerLoop.cpp.
void loopStatement(Context &Cx, const clang::Stmt *S, Stmt &Node);

// Clauses: LowerClause.cpp.
/// Runs \p Lower, and throws away the statements that it appends.
void aside(Context &Cx, llvm::function_ref<void()> Lower);
void regionClauses(Context &Cx, const Pragma &P);
LoopPragma loopClauses(Context &Cx, const clang::Stmt *Loop);

// Variables: LowerDecl.cpp.
bool neverChanges(Context &Cx, const VarDecl &V);
Variable &newVariable(Context &Cx, QualType T, const std::string &Name,
                      const ValueDecl *D = nullptr);
Variable &temporary(Context &Cx, QualType T);
Variable &variable(Context &Cx, const VarDecl &Declared);
/// Null unless \p Name, which the region's text uses, is all that leads to a
/// number or a pointer.
Variable *binding(Context &Cx, const BindingDecl &Name);
void declarations(Context &Cx, const DeclStmt &S);
void declare(Context &Cx, const VarDecl &D);

// Constants and tables: LowerConstant.cpp.
std::optional<Expr> constant(Context &Cx, const clang::Expr *E);
/// Records \p E in the region's constants if it is a name for one.
void noteConstant(Context &Cx, const clang::Expr *E);
/// \p E as a polynomial of variables that never change, if it is one.
std::optional<Expr> fixedValue(Context &Cx, const clang::Expr *E);
/// The template parameter or constant \p E as a name, where those are kept
/// general.
std::optional<Expr> generalConstant(Context &Cx, const clang::Expr *E);
/// The integer at \p At as a formula, if that is in a table which never
/// changes.
std::optional<Expr> tableValue(Context &Cx, const Place &At);
/// A global that a called function names.
Place calleeGlobal(Context &Cx, const VarDecl &D, const clang::Expr *E);

// Expressions: LowerExpr.cpp.
Expr exact(Context &Cx, const Value &V, QualType T);
Value convert(Context &Cx, Value V, QualType From, QualType To);
Value arithmetic(Context &Cx, BinaryOperatorKind Op, const Value &A,
                 const Value &B, QualType T);
void discard(Context &Cx, const clang::Expr *E);
Expr integer(Context &Cx, const clang::Expr *E);
Expr condition(Context &Cx, const clang::Expr *E);
/// Reads the lvalue \p E.
Value read(Context &Cx, const clang::Expr *E);
Value value(Context &Cx, const clang::Expr *E);
/// \p Op of two pointers or iterators, which lead to \p Left and \p Right.
Value comparePointers(Context &Cx, const clang::Expr *E, BinaryOperatorKind Op,
                      const Place &Left, const Place &Right);
Value step(Context &Cx, const UnaryOperator &E, Place &Target);
Value assignment(Context &Cx, const BinaryOperator &E, Place &Target);
Value choice(Context &Cx, const ConditionalOperator &E);
Value otherValue(Context &Cx, const clang::Expr *E);

// Memory: LowerPlace.cpp.
/// \p P moved by \p Offset elements.
Place moved(Context &Cx, Place P, const Expr &Offset);
/// The first element of the array \p P.
Place decayed(Context &Cx, Place P, const clang::Expr *E = nullptr);
/// Every element of the array that \p P is in.
Place allElements(Context &Cx, const Place &P);
Expr subscript(Context &Cx, const clang::Expr *Index);
/// The condition that a pointer to \p Pointee is not null.
Expr isSet(Context &Cx, const Place &Pointee);
Access &access(Context &Cx, const Place &At, QualType T,
               const clang::Expr *E = nullptr);
Value load(Context &Cx, const Place &From, QualType T,
           const clang::Expr *E = nullptr);
void store(Context &Cx, const Place &To, const Value &V, QualType T,
           const clang::Expr *E = nullptr);
Access &storeLeaf(Context &Cx, const Place &To, const Value &V, QualType T,
                  const clang::Expr *E = nullptr, bool IsRebinding = false);
Place materialize(Context &Cx, const Value &V, QualType T);
/// Copies into temporaries whatever later effects could change.
Place pinned(Context &Cx, Place P);
Value pinned(Context &Cx, const Value &V, QualType T);
/// \p P, an object or what a pointer leads to, as a base or a derived class.
Place castPlace(Context &Cx, const CastExpr &E, Place P);
Place place(Context &Cx, const clang::Expr *E);

// The parts of objects: LowerSubobject.cpp.
bool isSplit(Context &Cx, const Variable &Array);
void markIndexed(Context &Cx, const Variable &Array);
bool mayBeInElement(Context &Cx, QualType T);
/// The element \p P as a variable of its own, if its array is split into
/// parts.
Place promoted(Context &Cx, const Place &P);
Variable &elementPart(Context &Cx, const Variable &Array, int64_t Index);
/// The member itself; for a reference, that is a pointer.
Place ownField(Context &Cx, Place Of, const FieldDecl &F);
/// What \p F of the object at \p Of is, or refers to.
Place field(Context &Cx, const Place &Of, const FieldDecl &F);
Place storage(Context &Cx, Place Of, const Container &C);
Place length(Context &Cx, Place Of, const Container &C);

// Whole objects: LowerObject.cpp.
/// Without \p To this only reads, and without \p From it stores unknown
/// values.
void copy(Context &Cx, std::optional<Place> To, std::optional<Place> From,
          QualType T, Copy How, const clang::Expr *E = nullptr);
/// Makes the parts of \p Pointer those of \p Target.
void rebind(Context &Cx, const Variable &Pointer, const Place &Target);
void initialize(Context &Cx, const Place &Target, QualType T,
                const clang::Expr *Init);
Value initializerList(Context &Cx, const InitListExpr &List);
Value closure(Context &Cx, const LambdaExpr &Lambda);

// Calls, which give an lvalue as Value::Pointee: LowerCall.cpp.
Value construct(Context &Cx, const CXXConstructExpr &E);
bool canExpand(Context &Cx, const FunctionDecl &F);
Value expand(Context &Cx, const clang::Expr &Call, const FunctionDecl &F,
             const Place &Object, ArrayRef<const clang::Expr *> Arguments);
/// Runs \p Lower on the default argument or member initialiser behind \p E.
void writtenElsewhere(Context &Cx, const clang::Expr *E,
                      llvm::function_ref<void()> Lower);
void returnValue(Context &Cx, const clang::Expr *E);
/// Where the object is whose member \p Call calls.
Place objectOf(Context &Cx, const clang::Expr *Object, const CallExpr &Call);
Value call(Context &Cx, const CallExpr &Call);

// The C and C++ libraries: LowerLibrary.cpp.
/// Notes that \p Argument, or what it points to, may be used in any way.
/// With \p Bytes, only so many are used.
void libraryArgument(Context &Cx, const clang::Expr *Argument, bool MayWrite,
                     const Expr &Bytes = Expr::unknown());
/// Notes that all of \p P, with a container's elements, may be used.
void touchAll(Context &Cx, const Place &P, QualType T, bool MayWrite,
              const clang::Expr *E);
Value libraryCall(Context &Cx, const CallExpr &Call, LibraryRole Role);
/// Exchanges \p Right with \p Left, which is at \p A.
void swapPlaces(Context &Cx, const clang::Expr *Left, const Place &A,
                const clang::Expr *Right, QualType T);

// Containers and their iterators: LowerContainer.cpp.
/// The first element and the length of the container at \p Of. \p E may name
/// them.
Place firstElement(Context &Cx, const Place &Of, const Container &C,
                   const clang::Expr *E = nullptr);
Expr elementCount(Context &Cx, const Place &Of, const Container &C,
                  const clang::Expr *E = nullptr);
Value newView(Context &Cx, QualType T, const Place &First, const Expr &Count);
Value constructContainer(Context &Cx, const CXXConstructExpr &E,
                         const Container &C);
std::optional<Value> containerCall(Context &Cx, const CallExpr &Call);
std::optional<Value> iteratorCall(Context &Cx, const CallExpr &Call);

// Algorithms: LowerAlgorithm.cpp.
/// Makes \p Node a loop from 0 to just before \p Count.
void sweep(Context &Cx, Stmt &Node, llvm::function_ref<Expr()> Count,
           llvm::function_ref<void(const Expr &)> Body);
/// Lowers \p E as a loop, if it is one. \p Statement is nothing but \p E.
std::optional<Value> algorithm(Context &Cx, const CallExpr &E,
                               Stmt *Statement = nullptr);

// Ranges and allocations: LowerMemory.cpp.
bool touchBytes(Context &Cx, const Place &First, const Expr &Bytes, QualType T,
                bool MayWrite, const clang::Expr *E);
void statedCall(Context &Cx, const CallExpr &Call, const NamedDecl &Callee,
                ArrayRef<StatedUse> Stated);
void noteFreed(Context &Cx, const clang::Expr *Pointer, Effect &Into);
/// Lowers \p E if it is a `new` or a `delete` that runs none of the user's
/// code.
bool allocation(Context &Cx, const clang::Expr *E);
void findOwned(Context &Cx, const Place &Object, QualType T, Declaration &Into);

// MPI: LowerMpi.cpp.
Value mpiCall(Context &Cx, const CallExpr &Call);

} // namespace looplift::lowering

#endif
