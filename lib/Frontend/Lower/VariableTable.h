// The variables of a region, their names, and what each stands for in the AST.
#ifndef LOOPLIFT_LIB_FRONTEND_LOWER_VARIABLETABLE_H
#define LOOPLIFT_LIB_FRONTEND_LOWER_VARIABLETABLE_H

#include "Syntax/Syntax.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include <deque>

namespace looplift::lowering {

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
  /// A pointer whose object has parts, although others of its type are indexed.
  bool IsPicked = false;
  /// For an element: its subscript.
  std::optional<int64_t> Index = {};
};

class VariableTable {
public:
  VariableTable(const clang::FunctionDecl &Function, Region &Result);

  Variable &add(Variable V, Route Way) {
    Routes.push_back(std::move(Way));
    return Result.addVariable(std::move(V));
  }
  Variable &edit(const Variable &V) { return Result.variables()[V.Id]; }
  Route &route(const Variable &V) { return Routes[V.Id]; }
  /// The subobject of \p Owner that has \p Key, or null.
  Variable *findPart(const Variable &Owner, llvm::StringRef Key);

  /// How often the region's function declares \p Name.
  unsigned timesDeclared(llvm::StringRef Name) const {
    return NameCounts.lookup(Name);
  }
  /// An identifier like \p Wanted that the program does not use.
  std::string freshName(llvm::StringRef Wanted);

  /// Those that are declared outside the region.
  llvm::DenseMap<const clang::VarDecl *, Variable *> Outer;
  /// The structured bindings that are variables of their own.
  llvm::DenseMap<const clang::BindingDecl *, Variable *> Bindings;
  llvm::StringMap<Variable *> TemplateParameters;
  Variable *This = nullptr;
  /// The members that Region::Layouts covers.
  llvm::DenseSet<const clang::FieldDecl *> DescribedFields;

private:
  const clang::IdentifierTable &Identifiers;
  Region &Result;
  /// By Variable::Id.
  std::deque<Route> Routes;
  llvm::StringMap<unsigned> NameCounts;
  llvm::StringSet<> FreshNames;
};

} // namespace looplift::lowering

#endif
