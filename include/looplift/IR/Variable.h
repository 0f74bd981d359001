// Variables, and the symbols that stand for their values.
#ifndef LOOPLIFT_IR_VARIABLE_H
#define LOOPLIFT_IR_VARIABLE_H

#include "looplift/IR/Expr.h"

namespace looplift {

struct Stmt;
struct Variable;

/// What the analyses need to know of a type that is not an array.
struct ValueType {
  enum class Kind : std::uint8_t { Bool, Integer, Floating, Pointer, Other };
  Kind Is = Kind::Other;
  bool IsSigned = true;
  unsigned Bits = 0;
  /// As C spells it, without qualifiers.
  std::string Name;
  /// Objects of two types can overlap only if their keys are equal or one is
  /// empty, as it is for characters and records.
  std::string AliasKey;
  /// Whether a copy of the bytes is a usable object on a device.
  bool IsPlainData = true;

  bool isIntegral() const { return Is == Kind::Bool || Is == Kind::Integer; }
  bool mayAlias(const ValueType &Other) const {
    return AliasKey.empty() || Other.AliasKey.empty() ||
           AliasKey == Other.AliasKey;
  }
};

/// One value of a variable: the one that a statement gave it.
struct Symbol {
  unsigned Id = 0;
  const Variable *Var = nullptr;
  /// Null for the value that the variable has when the region starts.
  const Stmt *DefinedAt = nullptr;

  /// Whether this is the counter of the loop DefinedAt.
  bool isCounter() const;
};

/// The subscripts [First, Last] of an array's outermost dimension.
struct Interval {
  Expr First, Last;
  Expr length() const { return Last - First + 1; }
  friend bool operator==(const Interval &, const Interval &) = default;
};

struct Variable {
  enum class Kind : std::uint8_t { Scalar, Pointer, Array };
  unsigned Id = 0;
  /// A C expression that names it in the user's source.
  std::string Name;
  Kind Is = Kind::Scalar;
  /// A scalar's type, or that of the innermost elements.
  ValueType Type;
  /// The lengths of all dimensions but the outermost.
  std::vector<Expr> RowShape;
  /// The outermost dimension, if the declaration or extent() gives it.
  std::optional<Interval> Bounds;
  /// Its value when the region starts. The frontend writes every use as this
  /// symbol, and propagateValues() then tells the values apart.
  const Symbol *Initial = nullptr;
  /// The statement of the region whose end ends this variable's life.
  const Stmt *Scope = nullptr;
  const Stmt *DeclaredAt = nullptr;
  /// For an integer read from a fixed place, such as `grid->n` or `dims[0]`:
  /// the variable that it is read through.
  const Variable *LoadedFrom = nullptr;

  /// A pointer or a reference may reach this variable.
  bool IsExposed = false;
  /// Other functions may name it.
  bool IsGlobal = false;
  /// Nothing assigns it after its declaration.
  bool IsConstant = false;
  /// A C++ reference, so another name for some other object.
  bool IsReference = false;
  bool IsRestrict = false;
  /// An array, or a pointer that always holds an allocation of its own.
  bool IsOwnObject = false;
  /// It has no name in the region: the frontend made it, or found it in a
  /// called function.
  bool IsTemporary = false;
  /// Its value at the end of the region may be read.
  bool IsLiveOut = false;
  /// The region writes it as `scope::name`, so a local cannot stand in for it.
  bool IsUsedQualified = false;
  bool IsScratch = false;
  /// Bounds come from extent(), not from the declaration.
  bool HasExtent = false;

  unsigned rank() const { return Is == Kind::Scalar ? 0 : RowShape.size() + 1; }
  Expr value() const { return Expr(*Initial); }
  /// The type of the variable itself, which for a pointer is not Type.
  ValueType ownType() const;
  /// The size of one element of the outermost dimension.
  Expr rowBytes() const;
};

/// Orders by first use, so that output does not depend on addresses.
struct ById {
  template <typename T> bool operator()(const T *A, const T *B) const {
    return A->Id < B->Id;
  }
};

/// Whether code in the region can spell \p E.
bool isNameable(const Expr &E);

/// Whether the elements of two different arrays may share memory.
bool mayOverlap(const Variable &A, const Variable &B);

} // namespace looplift

#endif
