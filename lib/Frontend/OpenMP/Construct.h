// Converts one of the user's OpenMP constructs, with all that is inside it.
#ifndef LOOPLIFT_LIB_FRONTEND_OPENMP_CONSTRUCT_H
#define LOOPLIFT_LIB_FRONTEND_OPENMP_CONSTRUCT_H

#include "Conversion.h"
#include "Syntax/OpenMPSyntax.h"
#include "llvm/ADT/SetVector.h"

namespace looplift {

/// Functions that return false have set whyNot().
class Construct {
public:
  Construct(const ParsedFile &File, const Usage &Uses,
            const clang::FunctionDecl &In, const OMPDirective &Top)
      : File(File), Uses(Uses), In(&In), Top(Top) {}

  /// \p IsInBlock says that statements can be added beside the construct.
  bool convert(bool IsInBlock);
  const Conversion &result() const { return Result; }
  const Reason &whyNot() const { return Why; }
  /// The functions whose directives it has taken along.
  llvm::ArrayRef<const clang::FunctionDecl *> callees() const {
    return Callees.getArrayRef();
  }

private:
  using Variables = llvm::SetVector<const clang::VarDecl *>;
  using Directives = llvm::ArrayRef<const OMPDirective *>;

  // Construct.cpp
  bool refuse(const clang::Stmt *At, const Remark &What);
  bool refuseDirective(const OMPDirective &D);
  bool isFreeOfThreads(const clang::Stmt *Code);
  bool setAside(const OMPDirective &D, ConvertedDirective::Kind Is,
                const clang::Stmt *Statement = nullptr,
                std::string OnHost = {});
  std::string textOf(const OMPDirective &D) const;
  std::string textOf(const clang::OMPClause &C) const;
  bool addClause(const OMPDirective &D, const clang::OMPClause &C, Claim &Into);
  bool addClauses(const OMPDirective &D, Claim &Into);
  bool addCopy(const clang::VarDecl &V, const OMPDirective &D, Claim &Into);
  /// \p Chain are the directives ahead of one loop, outermost first.
  bool loop(Directives Chain, Claim Own, ConvertedDirective::Kind Is,
            const std::string &OnHost);
  bool insideLoop(const clang::Stmt *Body, const Claim &Outer);
  bool kernel(const OMPDirective &First, const OMPDirective *Data);
  bool dataRegion();

  // Teams.cpp
  bool team(bool IsInBlock);
  bool answer(const clang::Expr &Query, llvm::StringRef With);
  bool splitTeam(const clang::CompoundStmt &Block);
  bool teamStatements(llvm::ArrayRef<const clang::Stmt *> List);
  bool onEachThread(const clang::Stmt *S);
  bool teamDirective(const OMPDirective &D);
  bool teamCall(const clang::CallExpr &Call);
  bool writesOwn(const clang::Expr *Target);
  bool sharedLoop(const OMPDirective &D);
  std::string hostDirective(const OMPDirective &D) const;
  bool onOneThread(const OMPDirective &D);

  const ParsedFile &File;
  const Usage &Uses;
  const clang::FunctionDecl *In;
  const OMPDirective &Top;
  Conversion Result;
  Reason Why;

  /// What the clauses of a `parallel` say for the loops inside.
  Claim ForTeam;
  /// The variables of which each of its threads has one.
  Variables TeamOwn;
  /// The call of omp_get_thread_num() that has become 0.
  const clang::Expr *Answered = nullptr;
  /// Those of TeamOwn that its loops assign.
  Variables Partial;
  llvm::SetVector<const clang::FunctionDecl *> Callees;
  llvm::DenseMap<const clang::FunctionDecl *, unsigned> CallCounts;
};

} // namespace looplift

#endif
