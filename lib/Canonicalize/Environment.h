// What each variable holds at one point of a region.
#ifndef LOOPLIFT_LIB_CANONICALIZE_ENVIRONMENT_H
#define LOOPLIFT_LIB_CANONICALIZE_ENVIRONMENT_H

#include "looplift/IR/Region.h"
#include <map>

namespace looplift {

class Environment {
public:
  explicit Environment(Region &R) : R(&R) {}

  /// The symbol for the value that \p V has now.
  const Symbol &symbol(const Variable &V) const;
  /// That value as a formula, where one is known.
  Expr value(const Variable &V) const;
  /// \p E, as the frontend wrote it, in terms of current symbols.
  Expr resolve(const Expr &E) const;
  /// \p P as part of the array that its pointer leads into.
  Place resolve(const Place &P) const;
  /// Access::Choices.
  std::vector<std::pair<const Symbol *, Expr>> choices() const;

  /// Gives \p V a new value at \p At. \p Formula or \p Pointee may describe it.
  void assign(const Variable &V, const Stmt &At,
              const std::optional<Expr> &Formula = {},
              const Place &Pointee = {});
  /// The same for a value that only its symbol is going to describe.
  Symbol &define(const Variable &V, const Stmt &At);
  /// Says more of the value that \p V has.
  void describe(const Variable &V, std::optional<Expr> Formula, Place Pointee);
  /// Forgets the formulas that involve a variable which passes \p Test.
  void forgetUsesOf(llvm::function_ref<bool(const Variable &)> Test);
  /// Forgets the formula for each variable which passes \p Test.
  void forgetValuesOf(llvm::function_ref<bool(const Variable &)> Test);
  void remove(const Variable &V);
  /// Joins this, the state after the then branch of \p At, with \p Else.
  void merge(const Environment &Else, const Expr &Condition, const Stmt &At);

private:
  struct Binding {
    const Symbol *Own = nullptr;
    std::optional<Expr> Formula = {};
    Place Pointee = {};
  };
  Binding binding(const Variable &V) const;

  Region *R;
  std::map<const Variable *, Binding, ById> Bindings;
};

} // namespace looplift

#endif
