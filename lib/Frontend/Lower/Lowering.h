// Turns one region's AST into IR, by evaluating it symbolically.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_LOWERING_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_LOWERING_H

#include "Facts/Lambdas.h"
#include "Facts/Sites.h"
#include "Facts/StatedEffects.h"
#include "Syntax/Algorithms.h"
#include "Syntax/Containers.h"
#include "Syntax/Library.h"
#include "Syntax/Usage.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace looplift {

std::unique_ptr<Region> lowerRegion(const ParsedFile &File, const Usage &Uses,
                                    const RegionSite &Site);

/// What one pass over a region learns that its earlier statements needed to
/// know. The region is lowered again until nothing is added.
struct LoweringFacts {
  /// Members that code names. Only these follow a pointer when it moves.
  llvm::DenseSet<const clang::FieldDecl *> UsedFields;
  /// Those that the region itself names, and so may access.
  llvm::DenseSet<const clang::FieldDecl *> NamedFields;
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

/// Functions that take an expression append its effects to the current block
/// and return what it evaluates to.
class Lowering {
public:
  Lowering(const ParsedFile &File, const Usage &Uses, const RegionSite &Site,
           LoweringFacts &Known, Region &Result);
  void run();

private:
  /// The value of an expression, as far as it is an integer or a pointer.
  struct Value {
    Expr Integer = Expr::unknown();
    /// Integer is right only modulo the size of its type.
    bool MayWrap = false;
    /// For an object: a temporary that holds it.
    Place Pointee = {};
    bool IsFinite = false;
  };
  static Value pointingTo(Place P) {
    return {Expr::unknown(), false, std::move(P)};
  }

  /// A variable's type, and how text in the region reaches it.
  struct Route {
    clang::QualType Type;
    /// Its declaration, or that of what it is the storage or an element of.
    const clang::ValueDecl *Declared = nullptr;
    /// An expression for it; empty if the region has no access.
    std::string Text = {};
    /// If Text is `(*p)`, then `p`.
    std::string Pointer = {};
    /// Without Text: an lvalue that it is at a distance from.
    std::string Anchor = {};
    int64_t Offset = 0;
    /// The pointers on the way that may be null.
    std::string NotNull = {};
    unsigned Hops = 0;
    bool IsReference = false;
    /// For an element: its subscript.
    std::optional<int64_t> Index = {};
  };

  enum class Copy : std::uint8_t {
    All,
    /// Only the members that code names.
    Used,
    /// The same, into the parts of a pointer that has been made to lead to the
    /// source.
    Rebind,
  };

  /// One function being expanded in place; the region itself is the first.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    unsigned CallAt = 0;
    llvm::DenseMap<const clang::VarDecl *, Variable *> Locals;
    /// What references, and pointer parameters that never change, lead to.
    llvm::DenseMap<const clang::VarDecl *, Place> Bound;
    /// Integer parameters that are given a constant and never change.
    llvm::DenseMap<const clang::VarDecl *, Expr> Constants;
    /// A lambda that is taken as part of the region's own text.
    bool IsRestated = false;
    Place This = {};
    /// In any other lambda: the object that holds its captures.
    Place Closure = {};
    Stmt *Whole = nullptr;
    const Variable *Result = nullptr;
    std::vector<Place> Returned = {};
    std::vector<Stmt *> Breakable = {};
  };

  // Building the tree, and statements: LowerStmt.cpp.
  template <typename NodeT> Stmt &append(NodeT Node, unsigned At) {
    Stmt &S = *Current->Children.emplace_back(std::make_unique<Stmt>());
    S.Node = std::move(Node);
    S.At = At;
    ++Size;
    return S;
  }
  /// Runs \p Fill with \p S as the current block.
  void inside(Stmt &S, llvm::function_ref<void()> Fill);
  /// Adds a block to \p Parent and fills it.
  void part(Stmt &Parent, llvm::function_ref<void()> Fill);
  void branch(const Expr &Condition, llvm::function_ref<void()> Then,
              llvm::function_ref<void()> Else);
  void effect(const clang::Stmt *S, const Remark &What, Effect E = {});
  void opaque(const clang::Stmt *S, const Remark &What);
  unsigned position(const clang::Stmt *S) const;
  bool inCallee() const { return Frames.size() > 1; }
  /// Whether the code at hand is text that a translation may edit.
  bool isSpelled() const { return !inCallee() || Frames.back().IsRestated; }
  Spelling spellingOf(const clang::Stmt *S, bool IsInBlock) const;
  void statement(const clang::Stmt *S, bool IsInBlock);
  void contents(const clang::Stmt *S, Stmt &Node);
  void statements(llvm::ArrayRef<const clang::Stmt *> List);
  void ifStatement(const clang::IfStmt &If, Stmt &Node,
                   llvm::ArrayRef<const clang::Stmt *> Rest = {});
  void switchStatement(const clang::SwitchStmt &Switch, Stmt &Node);
  bool jumpStatement(const clang::Stmt *S);
  void foreignStatement(const clang::Stmt *S);

  void destroy(clang::QualType T, const clang::Stmt *S, const Remark &What);
  void findUnseenUses();
  void noteConfined();

  // Loops: LowerLoop.cpp.
  void loopStatement(const clang::Stmt *S, Stmt &Node);
  void rangeLoop(const clang::CXXForRangeStmt &For, Stmt &Node);
  void loopBody(const clang::Stmt *Body, Stmt &Node);

  // Variables: LowerDecl.cpp.
  Variable &variable(const clang::VarDecl &Declared);
  Variable &temporary(clang::QualType T);
  Variable &newVariable(clang::QualType T, const std::string &Name,
                        const clang::ValueDecl *D = nullptr);
  Variable shaped(clang::QualType T, const std::string &Name);
  /// An identifier like \p Wanted that the program does not use.
  std::string freshName(llvm::StringRef Wanted);
  /// What a reference, or a pointer that never changes, was bound to.
  const Place *boundTo(const clang::VarDecl &V) const;
  void describe(const clang::VarDecl &D, Variable &V);
  bool isLiveOut(const clang::VarDecl &V) const;
  bool neverChanges(const clang::VarDecl &V) const;
  /// \p E as a polynomial of variables that never change, if it is one.
  std::optional<Expr> fixedValue(const clang::Expr *E);
  bool haveSameRows(clang::QualType A, clang::QualType B);
  void declarations(const clang::DeclStmt &S);
  void declare(const clang::VarDecl &D);
  Variable &declareName(const clang::VarDecl &D, clang::QualType T,
                        bool IsOwner = false);
  bool namesPickedObject(clang::QualType T) const;
  void declareReference(const clang::VarDecl &D, const Place &Target);

  // Constants and tables: LowerConstant.cpp.
  std::optional<Expr> constant(const clang::Expr *E) const;
  void noteConstant(const clang::Expr *E);
  /// The template parameter or constant \p E as a name, where those are kept
  /// general.
  std::optional<Expr> generalConstant(const clang::Expr *E);
  /// The integer at \p At as a formula, if that is in a table which never
  /// changes.
  std::optional<Expr> tableValue(const Place &At);
  bool tableEntries(const clang::Expr *Init, std::vector<Expr> &Entries);
  /// A global that a called function names.
  Place calleeGlobal(const clang::VarDecl &D, const clang::Expr *E);
  /// Returns whether this source has a \p D of its own on the device.
  bool makeOwn(const clang::VarDecl &D);
  std::optional<DeviceGlobal> whereToDeclare(const clang::VarDecl &D) const;

  // Clauses: LowerClause.cpp.
  void regionClauses(const Pragma &P);
  LoopPragma loopClauses(const clang::Stmt *Loop);
  void directiveClauses(const clang::Stmt *Loop, LoopPragma &Into);
  void pin(const Pragma &P, const Clause &C, LaunchClauses &Pinned);
  Variable *clauseVariable(const Pragma &P, const Clause &C);

  // Expressions: LowerExpr.cpp.
  void discard(const clang::Expr *E);
  Value value(const clang::Expr *E);
  Expr integer(const clang::Expr *E);
  Expr condition(const clang::Expr *E);
  Value cast(const clang::CastExpr &E);
  Value unary(const clang::UnaryOperator &E);
  Value binary(const clang::BinaryOperator &E);
  Value choice(const clang::ConditionalOperator &E);
  Value assignment(const clang::BinaryOperator &E, Place &Target);
  Value step(const clang::UnaryOperator &E, Place &Target);
  Value other(const clang::Expr *E);
  Value arithmetic(clang::BinaryOperatorKind Op, const Value &A, const Value &B,
                   clang::QualType T);
  Value convert(Value V, clang::QualType From, clang::QualType To);
  Expr exact(const Value &V, clang::QualType T);
  /// Keeps an integer that is not a polynomial as text, where that is safe.
  Expr asText(const clang::Expr *E, llvm::StringRef Suffix);
  Value read(const clang::Expr *E);

  // Memory: LowerPlace.cpp.
  Place place(const clang::Expr *E);
  Place named(const clang::DeclRefExpr &E);
  Place member(const clang::MemberExpr &E);
  Place element(const clang::ArraySubscriptExpr &E);
  Place eitherPlace(const clang::ConditionalOperator &E);
  Place castPlace(const clang::CastExpr &E, Place P);
  /// \p P moved by \p Offset elements.
  Place moved(Place P, const Expr &Offset);
  /// The first element of the array \p P.
  Place decayed(Place P, const clang::Expr *E = nullptr);
  /// Every element of the array that \p P is in.
  Place allElements(const Place &P);
  Expr subscript(const clang::Expr *Index);
  Expr isSet(const Place &Pointee);
  Value load(const Place &From, clang::QualType T, const clang::Expr *E);
  void store(const Place &To, const Value &V, clang::QualType T,
             const clang::Expr *E);
  Access &storeLeaf(const Place &To, const Value &V, clang::QualType T,
                    const clang::Expr *E, bool IsRebinding = false);
  Access &access(const Place &At, clang::QualType T, const clang::Expr *E);
  /// Copies into temporaries whatever later effects could change.
  Place pinned(Place P);
  Value pinned(const Value &V, clang::QualType T);
  Place materialize(const Value &V, clang::QualType T);

  // The parts of objects: LowerPart.cpp.
  static bool isObject(const Place &P) {
    return P.isVariable() && P.isWhole() && P.Var->IsObject;
  }
  /// What \p F of the object at \p Of is, or refers to.
  Place field(const Place &Of, const clang::FieldDecl &F);
  Place ownField(Place Of, const clang::FieldDecl &F);
  Place storage(Place Of, const Container &C);
  Place length(Place Of, const Container &C);
  /// The element \p P as a variable of its own, if its array is split into
  /// parts.
  Place promoted(const Place &P);
  bool isSplit(const Variable &Array) const;
  bool mayBeInElement(clang::QualType T) const;
  bool isRebound(const Variable &Pointer) const;
  void markIndexed(const Variable &Array);
  void markIndexed(clang::QualType T);
  Variable *findPart(const Variable &Owner, llvm::StringRef Key);
  Variable &addPart(const Variable &Owner, Subobject How, Route Way);
  Variable &elementPart(const Variable &Array, int64_t Index);
  /// An expression for the value of a variable that has \p Way, whatever its
  /// access.
  std::string valueText(const Route &Way) const;
  std::string typeText(clang::QualType T) const;

  // Whole objects: LowerObject.cpp.
  /// Without \p To this only reads, and without \p From it stores unknown
  /// values.
  void copy(std::optional<Place> To, std::optional<Place> From,
            clang::QualType T, Copy How, const clang::Expr *E = nullptr);
  void copyArray(const std::optional<Place> &To,
                 const std::optional<Place> &From, Copy How);
  void copyLeaf(const std::optional<Place> &To,
                const std::optional<Place> &From, clang::QualType T, Copy How);
  /// Makes the parts of \p Pointer those of \p Target.
  void rebind(const Variable &Pointer, const Place &Target);
  Value initializerList(const clang::InitListExpr &List);
  void initialize(const Place &Target, clang::QualType T,
                  const clang::Expr *Init);
  Value closure(const clang::LambdaExpr &Lambda);
  /// Starts the MemberRef for \p E, or lengthens that of \p Base, if \p E names
  /// \p Is.
  void mention(const clang::Expr *E, const Variable &Named, const Place &Is);
  MemberRef::Step *mention(const clang::Expr *Base, const clang::Expr *E,
                           const Place &Is);
  MemberRef::Step stepFor(clang::SourceRange Range, const Variable &Of);

  // Calls: LowerCall.cpp. A call that gives an lvalue gives it as Pointee.
  Value call(const clang::CallExpr &Call);
  Value construct(const clang::CXXConstructExpr &E);
  bool canExpand(const clang::FunctionDecl &F) const;
  Place objectOf(const clang::Expr *Object, const clang::CallExpr &Call);
  Value expand(const clang::Expr &Call, const clang::FunctionDecl &F,
               const Place &Object,
               llvm::ArrayRef<const clang::Expr *> Arguments);
  void noteFallible(const clang::CallExpr &Call);
  Value unknownCall(const clang::CallExpr &Call);
  void initializeMembers(const clang::CXXConstructorDecl &Constructor);
  /// Runs \p Lower on the default argument or member initialiser behind \p E.
  void writtenElsewhere(const clang::Expr *E, llvm::function_ref<void()> Lower);
  void returnValue(const clang::Expr *E);

  // The C and C++ libraries: LowerLibrary.cpp.
  Value libraryCall(const clang::CallExpr &Call, LibraryRole Role);
  /// With \p Bytes, only so many are used of what \p Argument points to.
  void libraryArgument(const clang::Expr *Argument, bool MayWrite,
                       const Expr &Bytes = Expr::unknown());
  /// Notes that all of \p P, with a container's elements, may be used.
  void touchAll(const Place &P, clang::QualType T, bool MayWrite,
                const clang::Expr *E);
  /// How many bytes \p Call uses behind each pointer, if it is told.
  Expr bytesUsedBy(const clang::CallExpr &Call);
  Value extremum(const clang::CallExpr &Call, LibraryRole Role);
  /// Exchanges \p Right with \p Left, which is at \p A.
  void swap(const clang::Expr *Left, const Place &A, const clang::Expr *Right,
            clang::QualType T);

  // LowerMpi.cpp
  Value mpiCall(const clang::CallExpr &Call);

  // Algorithms: LowerAlgorithm.cpp.
  using Operand = std::pair<Place, clang::QualType>;
  struct Rows;
  /// Makes \p Node a loop from 0 to just before \p Count.
  void sweep(Stmt &Node, llvm::function_ref<Expr()> Count,
             llvm::function_ref<void(const Expr &)> Body);
  /// Lowers \p E as a loop, if it is one. \p Statement is nothing but \p E.
  std::optional<Value> algorithm(const clang::CallExpr &E,
                                 Stmt *Statement = nullptr);
  Value apply(const clang::Expr *Callable, const clang::FunctionDecl &F,
              llvm::ArrayRef<Operand> Arguments);
  Rows rowsIn(const Expr &Bytes, llvm::ArrayRef<Operand> Starts) const;
  void reduceElement(const AlgorithmForm &Form, const Variable &Sum,
                     clang::QualType T, llvm::ArrayRef<Operand> Inputs);
  void mapElement(const AlgorithmForm &Form, llvm::ArrayRef<Operand> Elements);
  void spellAlgorithm(const clang::CallExpr &E, const AlgorithmForm &Form,
                      Algorithm Text, Stmt &Node);

  // Ranges and allocations: LowerMemory.cpp.
  /// Notes that \p Count subscripts of the outermost dimension may be used.
  void touchRange(const Place &First, const Expr &Count, clang::QualType T,
                  bool MayWrite, const clang::Expr *E);
  bool touchBytes(const Place &First, const Expr &Bytes, clang::QualType T,
                  bool MayWrite, const clang::Expr *E);
  void statedCall(const clang::CallExpr &Call, const clang::NamedDecl &Callee,
                  llvm::ArrayRef<StatedUse> Stated);
  Expr evaluate(const Formula &F, llvm::ArrayRef<Value> Arguments);
  /// \p Global, with a name in the region if that is sure to mean it.
  Variable &nameable(const clang::VarDecl &Global);
  /// Lowers \p E if it is a `new` or a `delete` that runs none of the user's
  /// code.
  bool allocation(const clang::Expr *E);
  std::optional<Expr> allocatedBytes(const clang::VarDecl &Pointer);
  void noteFreed(const clang::Expr *Pointer, Effect &Into);
  void findOwned(const Place &Object, clang::QualType T, Declaration &Into);

  // Containers and their iterators: LowerContainer.cpp.
  std::optional<Value> containerCall(const clang::CallExpr &Call);
  Value containerQuery(const clang::CallExpr &Call, const clang::Expr *Object,
                       const Container &C);
  std::optional<Value> iteratorCall(const clang::CallExpr &Call);
  std::optional<Value> view(clang::QualType T,
                            llvm::ArrayRef<const clang::Expr *> Arguments);
  Value newView(clang::QualType T, const Place &First, const Expr &Count);
  Value constructContainer(const clang::CXXConstructExpr &E,
                           const Container &C);
  /// The first element and the length of the container at \p Of. \p E may name
  /// them.
  Place firstElement(const Place &Of, const Container &C,
                     const clang::Expr *E = nullptr);
  Expr elementCount(const Place &Of, const Container &C,
                    const clang::Expr *E = nullptr);
  const Variable *copiedStorage(const Container &C) const;
  void reallocate(const Place &Of, const Container &C, const clang::Expr *E,
                  const Remark &What, const Variable *CopyOf = nullptr);

  const ParsedFile &File;
  clang::ASTContext &Context;
  const Usage &Uses;
  const RegionSite &Site;
  LoweringFacts &Known;
  Region &Result;
  Lambdas Restated;

  std::deque<Frame> Frames;
  Stmt *Current;
  /// The statements that end the lives of new variables and temporaries.
  Stmt *DeclarationScope;
  Stmt *TemporaryScope;
  /// Where the innermost of the user's blocks ends.
  unsigned BlockEnd = 0;
  /// Counts statements, to bound the expansion of calls.
  unsigned Size = 0;
  unsigned SizeAtCall = 0;
  /// Inside code that must stay exactly as it is, and why.
  std::string Frozen;
  bool HasLabels = false;
  /// Inside a called function's own region, which is translated by itself.
  bool InNestedRegion = false;
  /// Inside a statement whose `omp atomic` is set aside.
  bool InAtomic = false;
  /// The characters at hand are a string, and no other array's bytes.
  bool IsText = false;
  /// What the arguments stand for that an algorithm passes to a function.
  llvm::DenseMap<const clang::Expr *, Place> Placeholders;
  /// Inside an integer that only serves as a floating-point number.
  bool IsData = false;
  Variable *This = nullptr;
  /// The aggregate whose initialiser is at hand.
  Place Initializing;
  llvm::DenseMap<const clang::VarDecl *, Variable *> Outer;
  llvm::DenseMap<const Variable *, Route> Routes;
  llvm::StringMap<Variable *> Parameters;
  llvm::StringMap<unsigned> NameCounts;
  llvm::StringSet<> FreshNames;
  llvm::DenseSet<const clang::FieldDecl *> DescribedFields;
  /// The MemberRef that ends with each expression, and the tokens that start
  /// one.
  llvm::DenseMap<const clang::Expr *, Stmt *> MemberRefs;
  llvm::DenseSet<unsigned> MentionedTokens;
  /// How many loops and branches the code at hand is under.
  unsigned Uncertainty = 0;
  /// The update that the current statement consists of, if it can be atomic.
  const Stmt *Updating = nullptr;
  llvm::DenseMap<const clang::Expr *, std::pair<ReductionOp, Comparison>>
      Accumulators;
};

} // namespace looplift

#endif
