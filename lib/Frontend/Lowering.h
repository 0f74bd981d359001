// Turns one region's AST into IR, by evaluating it symbolically.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWERING_H
#define LOOPLIFT_LIB_FRONTEND_LOWERING_H

#include "Library.h"
#include "Usage.h"
#include "clang/AST/StmtCXX.h"
#include <deque>

namespace looplift {

/// Where a region is in the AST.
struct RegionSite {
  const Pragma *Marker = nullptr;
  const clang::FunctionDecl *Function = nullptr;
  std::vector<const clang::Stmt *> Statements;
  /// The compound statement that holds them directly, if one does.
  const clang::CompoundStmt *Block = nullptr;
  Span Text;
  bool IsInLoop = false;
  std::optional<Instance> In;
  bool IsOnlyInstance = false;
};

std::unique_ptr<Region> lowerRegion(const ParsedFile &File, const Usage &Uses,
                                    const RegionSite &Site);

/// Functions that take an expression append its effects to the current block
/// and return what it evaluates to.
class Lowering {
public:
  Lowering(const ParsedFile &File, const Usage &Uses, const RegionSite &Site,
           Region &Result);
  void run();

private:
  /// The value of an expression, as far as it is an integer or a pointer.
  struct Value {
    Expr Integer = Expr::unknown();
    /// Integer is right only modulo the size of its type.
    bool MayWrap = false;
    Place Pointee = {};
    bool IsFinite = false;
  };

  /// One function being expanded in place; the region itself is the first.
  struct Frame {
    const clang::FunctionDecl *Function = nullptr;
    unsigned CallAt = 0;
    llvm::DenseMap<const clang::VarDecl *, Variable *> Locals;
    /// What references, and pointer parameters that never change, lead to.
    llvm::DenseMap<const clang::VarDecl *, Place> Bound;
    Place This = {};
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
  void effect(const clang::Stmt *S, const llvm::Twine &What, Effect E = {});
  void opaque(const clang::Stmt *S, const llvm::Twine &What);
  unsigned position(const clang::Stmt *S) const;
  bool inCallee() const { return Frames.size() > 1; }
  Spelling spellingOf(const clang::Stmt *S, bool IsInBlock) const;
  void statement(const clang::Stmt *S, bool IsInBlock);
  void contents(const clang::Stmt *S, Stmt &Node);
  void statements(llvm::ArrayRef<const clang::Stmt *> List);
  void ifStatement(const clang::IfStmt &If, Stmt &Node,
                   llvm::ArrayRef<const clang::Stmt *> Rest = {});
  void loopStatement(const clang::Stmt *S, Stmt &Node);
  void switchStatement(const clang::SwitchStmt &Switch, Stmt &Node);
  bool jumpStatement(const clang::Stmt *S);
  void foreignStatement(const clang::Stmt *S);

  // Variables and clauses: LowerDecl.cpp.
  Variable &variable(const clang::VarDecl &V);
  Variable &temporary(clang::QualType T);
  Variable shaped(clang::QualType T, const std::string &Name);
  void describe(const clang::VarDecl &D, Variable &V);
  bool isLiveOut(const clang::VarDecl &V) const;
  bool neverChanges(const clang::VarDecl &V) const;
  /// \p E as a polynomial of variables that never change, if it is one.
  std::optional<Expr> fixedValue(const clang::Expr *E);
  void declarations(const clang::DeclStmt &S);
  void declare(const clang::VarDecl &V);
  void regionClauses(const Pragma &P);
  LoopPragma loopClauses(const clang::Stmt *Loop);
  void pin(const Pragma &P, const Clause &C, Pins &Pinned);
  Variable *clauseVariable(const Pragma &P, const Clause &C);

  // Expressions: LowerExpr.cpp.
  void discard(const clang::Expr *E);
  Value value(const clang::Expr *E);
  Expr integer(const clang::Expr *E);
  Expr condition(const clang::Expr *E);
  Place place(const clang::Expr *E);
  Value cast(const clang::CastExpr &E);
  Value unary(const clang::UnaryOperator &E);
  Value binary(const clang::BinaryOperator &E);
  Value choice(const clang::ConditionalOperator &E);
  Value assignment(const clang::BinaryOperator &E, Place &Target);
  Value step(const clang::UnaryOperator &E, Place &Target);
  Value other(const clang::Expr *E);
  Place member(const clang::MemberExpr &E);
  Value arithmetic(clang::BinaryOperatorKind Op, const Value &A, const Value &B,
                   clang::QualType T);
  Value convert(Value V, clang::QualType From, clang::QualType To);
  Expr exact(const Value &V, clang::QualType T);
  /// Keeps an integer that is not a polynomial as text, where that is safe.
  Expr asText(const clang::Expr *E, llvm::StringRef Suffix);
  std::optional<Expr> constant(const clang::Expr *E) const;
  void noteConstant(const clang::Expr *E);
  Value read(const clang::Expr *E);
  Value load(const Place &From, clang::QualType T, const clang::Expr *E);
  void store(const Place &To, const Value &V, clang::QualType T,
             const clang::Expr *E);
  Access &access(const Place &At, clang::QualType T, const clang::Expr *E);
  /// Copies into temporaries whatever later effects could change.
  Place pinned(Place P);
  Value pinned(const Value &V, clang::QualType T);
  Place materialize(const Value &V, clang::QualType T);

  // Calls: LowerCall.cpp. A call that gives an lvalue gives it as Pointee.
  Value call(const clang::CallExpr &Call);
  Value libraryCall(const clang::CallExpr &Call, LibraryRole Role);
  void libraryArgument(const clang::Expr *Argument, bool MayWrite);
  void construct(const clang::CXXConstructExpr &E);
  bool canExpand(const clang::FunctionDecl &F) const;
  Value expand(const clang::CallExpr &Call, const clang::FunctionDecl &F);
  void returnValue(const clang::Expr *E);

  const ParsedFile &File;
  clang::ASTContext &Context;
  const Usage &Uses;
  const RegionSite &Site;
  Region &Result;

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
  /// Inside an integer that only serves as a floating-point number.
  bool IsData = false;
  Variable *This = nullptr;
  llvm::DenseMap<const clang::VarDecl *, Variable *> Outer;
  llvm::StringMap<unsigned> NameCounts;
  llvm::DenseMap<const clang::Expr *, ReductionOp> Accumulators;
};

} // namespace looplift

#endif
