// Variables, and the symbols that stand for their values.
#ifndef LOOPLIFT_IR_VARIABLE_H
#define LOOPLIFT_IR_VARIABLE_H

#include "looplift/IR/AutoOffload.h"
#include "looplift/IR/Expr.h"
#include "llvm/ADT/ArrayRef.h"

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
  /// Whether C++ guarantees that, so that no compiler warns.
  bool IsTrivial = true;
  /// It has a static data member, which GCC before 13 rejects in device code.
  bool HasStaticMember = false;
  /// A pointer, or a record with one inside.
  bool HoldsAddress = false;
  /// `_Complex` or `std::complex`.
  bool IsComplex = false;

  bool isIntegral() const { return Is == Kind::Bool || Is == Kind::Integer; }
  bool mayAlias(const ValueType &Other) const {
    return AliasKey.empty() || Other.AliasKey.empty() ||
           AliasKey == Other.AliasKey;
  }
};

/// The subscripts [First, Last] of an array's outermost dimension.
struct Interval {
  Expr First, Last;
  Expr length() const { return Last - First + 1; }
  friend bool operator==(const Interval &, const Interval &) = default;
};

/// One value of a variable: the one that a statement gave it.
struct Symbol {
  unsigned Id = 0;
  const Variable *Var = nullptr;
  /// Null for the value that the variable has when the region starts.
  const Stmt *DefinedAt = nullptr;
  /// Its definition, and failing that its bounds. They are in terms of the
  /// values ahead of DefinedAt, which the variables may since have lost, so
  /// they serve only code that contains DefinedAt.
  std::optional<Expr> Equals = {};
  std::optional<Interval> Between = {};

  /// Whether this is the counter of the loop DefinedAt.
  bool isCounter() const;
};

/// One interval for each dimension, the outermost first.
struct Box {
  std::vector<Interval> Sides;

  Box shifted(llvm::ArrayRef<int64_t> Offsets) const;
  /// The condition that it holds each side of \p Other.
  Expr holds(const Box &Other) const;
  /// The lengths of its sides, whose product is its volume.
  std::vector<Expr> lengths() const;
};

/// Where a variable is inside an object. Members, and the objects that pointers
/// lead to, are variables of their own as far as no run-time subscript selects
/// them. So is the storage of a container, as a pointer, and its length.
struct Subobject {
  enum class Kind : std::uint8_t { Member, Pointee, Length };
  Kind Is = Kind::Member;
  /// The object that holds it, or for a Pointee the pointer.
  const Variable *Owner = nullptr;
  /// In bytes; nothing for a bit-field.
  std::optional<int64_t> Offset;
  /// Members with different keys are different objects.
  std::string Key;
  /// As the user would write it, for messages.
  std::string Label;
  /// Host expressions for its value and its address.
  std::string Value, Address;
  /// Value is an lvalue that the region may assign.
  std::string Assignable;
  /// In C: how an initialiser of Owner names it. Empty if it cannot.
  std::string Designator;
  /// A constant condition on a class's layout that Value relies on.
  std::string Layout;
  /// An array inside Owner, rather than a pointer to one.
  bool IsEmbedded = false;
  /// A pointer to memory that its container owns.
  bool IsStorage = false;
  /// For a Length that is held as a pointer to the end: the start.
  const Variable *CountsFrom = nullptr;
};

/// The rows that the pointers in an array lead to, as in `double **`. They have
/// the subscripts of the table, and then their own.
struct RowTable {
  const Variable *Table = nullptr;
  /// Of the pointer within an element of Table.
  int64_t Offset = 0;
  /// For a container: where it holds its length, or else a pointer to its end.
  std::optional<int64_t> LengthOffset;
  bool LengthIsEnd = false;
};

/// How a global that called functions use is declared for the device.
struct DeviceGlobal {
  /// The directive goes after this text, or before it.
  Span Beside;
  /// Its name there, if not the usual one.
  std::string Name;
  bool GoesBefore = false;
  /// The device has its value from the start, so it is never mapped.
  bool IsConstant = false;
  /// GCC rejects the directive in a class template and for a type with static
  /// members.
  bool IsForClangOnly = false;
  /// GCC's code for GPUs cannot reach a static data member that may change.
  bool IsStaticMember = false;
};

/// The text of a lambda that means the same if a kernel declares it again.
struct LambdaText {
  Span Whole, Captures;
};

/// Memory that only one function's locals lead to, up to the region's end.
struct EscapeInfo {
  /// Variables of one group may lead to the same memory.
  unsigned Group = 0;
  /// Code after the region uses this variable, or one of the group that the
  /// region does not name.
  bool IsUsedLater = true;
  /// Nothing has been stored in the memory when the region starts.
  bool IsUninitialized = false;
  /// No other variable leads to its memory when the region starts.
  bool IsAlone = false;
  /// It may stay mapped during a call of unknown code. Memory on the stack may
  /// not: after a longjmp(), other variables would find the mapping.
  bool CanStayMapped = true;
};

/// A pointer only ever leads to the start of a block from malloc(), so the C
/// library knows its bounds.
struct HeapOrigin {
  /// That is sure once these functions, which other source files could call,
  /// have no regions at or under them that they do not get from a caller here.
  std::set<FilePlace> Unless = {};
  /// Variable::Bounds may ask the library, and do.
  bool GivesBounds = false;
  bool IsUsed = false;
};

struct Variable {
  enum class Kind : std::uint8_t { Scalar, Pointer, Array };
  unsigned Id = 0;
  /// A C expression that names it in the user's source. For a part it is a new
  /// identifier, which a translation defines where it needs the value.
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
  /// For an integer read from a fixed element, such as `dims[0]`: the array.
  const Variable *LoadedFrom = nullptr;
  /// The variables in its subscripts, as in `first[row]`.
  std::vector<const Variable *> LoadedAt;
  /// For a pointer of ours: the one whose value at the region's start it keeps.
  const Variable *StartOf = nullptr;
  /// A size that the region assumes this one to equal.
  const Variable *EqualTo = nullptr;
  std::optional<Subobject> Within;
  /// The variables that are Within this one.
  std::vector<const Variable *> Parts;
  std::optional<RowTable> Rows;
  std::optional<LambdaText> Lambda;
  /// The size of an object, or of an array of constant length.
  int64_t Bytes = 0;
  std::optional<DeviceGlobal> OnDevice;
  /// Set on a named variable; see confinement() for its parts.
  std::optional<EscapeInfo> Confined;
  std::optional<HeapOrigin> FromHeap;

  /// A struct or class that is only ever accessed through its Parts.
  bool IsObject = false;
  /// It may lie in an array that the region also subscripts.
  bool MayBeInElement = false;
  /// It stands for whatever a pointer or reference was last made to lead to.
  bool IsRebound = false;
  bool IsTestedForNull = false;
  /// A class that acts as a pointer, which OpenMP cannot take for one.
  bool IsIterator = false;
  /// Its rows are classes such as std::array, which OpenMP cannot subscript.
  bool HasClassRows = false;
  /// A global that some kernel's called functions use.
  bool IsLinked = false;
  /// A constant pointer to a global, which Clang would put in a kernel as the
  /// global itself.
  bool IsFolded = false;
  /// For an object that OpenMP can give each thread a copy of: how many members
  /// it has.
  std::optional<unsigned> MemberCount;
  /// A closure, whose captures only Clang is known to lay out as assumed.
  bool NeedsClangLayout = false;
  /// A pointer or a reference may reach this variable.
  bool IsExposed = false;
  /// Other functions may name it.
  bool IsGlobal = false;
  /// Nothing assigns it after its declaration.
  bool IsConstant = false;
  /// A C++ reference, so another name for some other object.
  bool IsReference = false;
  bool IsRegister = false;
  bool IsRestrict = false;
  /// An array, or a pointer that always holds an allocation of its own.
  bool IsOwnObject = false;
  /// It has no name in the region: the frontend made it, or found it in a
  /// called function.
  bool IsTemporary = false;
  /// Its value at the end of the region may be read.
  bool IsLiveOut = false;
  /// Code writes `scope::name`, so no local can take its name.
  bool IsUsedQualified = false;
  /// Where code takes the size of an array. A pointer cannot take its name
  /// there.
  std::vector<unsigned> MeasuredAt;
  bool IsScratch = false;
  /// In a called function: every caller gives it a scratch array, which nothing
  /// but this function uses.
  bool IsScratchOfCallers = false;
  /// Bounds come from extent(), not from the declaration.
  bool HasExtent = false;

  unsigned rank() const { return Is == Kind::Scalar ? 0 : RowShape.size() + 1; }
  Expr value() const { return Expr(*Initial); }
  /// The type of the variable itself, which for a pointer is not Type.
  ValueType ownType() const;
  /// The whole rows \p Outermost.
  Box rows(const Interval &Outermost) const;
  /// Whether fusion may leave it unwritten.
  bool mayBeContracted() const { return IsScratch || IsScratchOfCallers; }
  /// The size of one element of the outermost dimension.
  Expr rowBytes() const;
  /// The named variable that this one is reached from.
  const Variable &root() const;
  const std::optional<EscapeInfo> &escapeInfo() const {
    return root().Confined;
  }
  bool canStayMapped() const {
    return escapeInfo() && escapeInfo()->CanStayMapped;
  }
  /// For rows, the array that holds the first pointer on the way; else this
  /// one.
  const Variable &table() const { return Rows ? Rows->Table->table() : *this; }
  /// Whether any code would change its meaning under a pointer of this name.
  bool needsOwnName() const { return IsUsedQualified || !MeasuredAt.empty(); }
  /// No pointer or reference of the user's can lead to it.
  bool isInLibraryClass() const {
    return Within &&
           (Within->IsStorage || Within->Is == Subobject::Kind::Length);
  }
  /// Whether this is \p Other, or is reached from it.
  bool isUnder(const Variable &Other) const;
};

/// Orders by first use, so that output does not depend on addresses.
struct ById {
  template <typename T> bool operator()(const T *A, const T *B) const {
    return A->Id < B->Id;
  }
};

/// \p Value, provided that the integer type \p T of under 64 bits holds it.
Expr withinType(const Expr &Value, const ValueType &T);
/// Whether \p V, or a variable that its name has in it, passes \p Test.
bool anyNamed(const Variable &V,
              llvm::function_ref<bool(const Variable &)> Test);

/// Whether code in the region can spell \p E.
bool isNameable(const Expr &E);

/// \p E with \p Size for every value but counters, which get \p Counter. It is
/// an estimate, for choices that change no result.
std::optional<int64_t> estimate(const Expr &E, int64_t Size, int64_t Counter);
/// Whether \p E has a value that is read from an array, such as `dims[0]`.
bool isLoaded(const Expr &E);
/// Whether two different variables may be one object under two names.
bool mayBeSame(const Variable &A, const Variable &B);
/// Whether assigning \p Written may change \p V, which is another variable.
bool mayChangeWith(const Variable &V, const Variable &Written);

/// Whether the elements of two different arrays may share memory.
bool mayOverlap(const Variable &A, const Variable &B);

} // namespace looplift

#endif
