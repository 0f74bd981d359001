// The integers and pointers that a region reads from arrays, and the stores
// that change them.
#ifndef LOOPLIFT_LIB_CANONICALIZE_MEMORY_H
#define LOOPLIFT_LIB_CANONICALIZE_MEMORY_H

#include "Environment.h"
#include "llvm/ADT/DenseMap.h"

namespace looplift {

/// A change to memory, as far as it matters for values read from there.
struct Store {
  /// Null if the place is unknown.
  const Variable *Var = nullptr;
  bool IsElement = false;
  std::string Field;
  ValueType Type;

  bool changes(const Variable &Loaded, llvm::StringRef LoadedField) const;
};

class Memory {
public:
  Memory(Region &R, const Environment &Now);

  /// A symbol for an integer read from a fixed element, such as `dims[0]`.
  std::optional<Expr> value(const Access &A);
  /// The same for an element such as `first[row]`. Code is better off with the
  /// temporary that it reads, so this only serves as that one's definition.
  std::optional<Expr> definition(const Access &A);
  /// Where the pointer leads that \p A reads from an array.
  Place row(const Access &A);

  void record(const Store &Change, const Stmt &At);
  /// Whether \p V came from value() or row(), and \p Change may outdate it.
  bool isChangedBy(const Variable &V, const Store &Change) const;
  using History =
      std::vector<std::pair<Store, std::pair<unsigned, const Stmt *>>>;
  /// The latest change of each kind, with its time and statement.
  History Stores;
  unsigned clock() const { return Clock; }
  std::vector<Store> since(unsigned Time) const;

private:
  std::optional<Expr> levelSize(const Access &A);
  std::optional<Expr> symbolOf(const Access &A);

  Region &R;
  const Environment &Now;
  std::set<const Variable *, ById> SizeReads;
  unsigned Clock = 0;
  std::map<std::pair<unsigned, std::string>, const Variable *> Loads;
  llvm::DenseMap<const Variable *, std::string> LoadedFields;
  std::map<
      std::tuple<const Variable *, unsigned, const Stmt *, std::vector<Expr>>,
      const Symbol *>
      LoadedValues;
};

} // namespace looplift

#endif
