// Statements. One tree holds both the user's statements and what evaluating
// their expressions does, with called functions expanded in place.
#ifndef LOOPLIFT_IR_STMT_H
#define LOOPLIFT_IR_STMT_H

#include "looplift/IR/Source.h"
#include "looplift/IR/Variable.h"
#include <map>
#include <variant>

namespace looplift {

enum class ReductionOp : std::uint8_t {
  Add,
  Multiply,
  Min,
  Max,
  And,
  Or,
  BitAnd,
  BitOr,
  BitXor
};
/// As an OpenMP reduction clause spells it.
llvm::StringRef spelling(ReductionOp Op);

/// What the update of a floating-point minimum or maximum does where `<` does
/// not decide. `m = m < x ? m : x` takes a NaN, and the later of two zeros.
struct Comparison {
  bool TakesNaN = false, TakesTies = false;
  /// It is `fmin` or `fmax`, which drop any NaN and may give either zero.
  bool IsSymmetric = false;
  /// It compares several times, and a NaN may come and go in between.
  bool HidesNaN = false;
  /// Its values are never a negative zero.
  bool IsOfMagnitudes = false;
  /// It compares not the variable, but the Loop::Key that depends on it.
  bool IsOfKeys = false;
};

/// A piece of memory. With no subscripts it is the variable itself; with no
/// variable it could be anywhere.
struct Place {
  const Variable *Var = nullptr;
  std::vector<Expr> Subscripts = {};
  /// The part of a struct, such as ".velocity.x"; empty for all of it.
  std::string Field = {};
  /// Some unknown part of what the rest names.
  bool IsVague = false;
  /// Where Field starts, in bytes.
  int64_t FieldOffset = 0;

  bool isElement() const { return Var && !Subscripts.empty(); }
  bool isVariable() const { return Var && Subscripts.empty(); }
  bool isWhole() const { return Field.empty() && !IsVague; }
  friend bool operator==(const Place &, const Place &) = default;
};
/// How many elements lie from \p First up to \p End; unknown unless they are in
/// one row.
Expr distance(const Place &First, const Place &End);
bool fieldsOverlap(llvm::StringRef A, llvm::StringRef B);

/// One use of a macro, written out.
struct Expansion {
  Span Use;
  std::string Text;
};

struct Access {
  Place At;
  ValueType Type;
  bool IsWrite = false;
  /// Set on both the read and the write of an update such as `s += x`.
  std::optional<ReductionOp> Reduction = {};
  /// The same for `m` in `if (x < m) { m = x; where = i; }`, which is no
  /// reduction by itself.
  std::optional<ReductionOp> Selects = {};
  Comparison Compares = {};
  /// What a write to an integer variable stores.
  std::optional<Expr> Stored = {};
  /// The write stores a finite floating-point constant.
  bool StoresFinite = false;
  /// For a pointer variable: where it points after this read or write.
  Place Pointee = {};
  /// A temporary that receives the integer or the pointer that this access
  /// reads.
  const Variable *Result = nullptr;
  /// For the pointer of a container that is an element: how it holds its
  /// length.
  RowTable Slot = {};
  /// The MemberRef that names the place, if the region's own text does.
  const Stmt *NamedBy = nullptr;
  /// The write stores the same part of another object, unchanged.
  const Variable *CopyOf = nullptr;
  /// The write changes no memory: the pointer above the place has moved.
  bool IsRebinding = false;
  /// The write may free what the pointer led to.
  bool Frees = false;
  /// The user's statement that is this update and nothing else, in a form that
  /// OpenMP can make atomic.
  const Stmt *Update = nullptr;
  /// It is under the user's own `omp atomic`.
  bool IsAtomic = false;
  /// The region can spell the place: none of its fields is private.
  bool IsNameable = true;
  /// If data chooses a subscript: the user's locals that hold such choices
  /// here, with their values.
  std::vector<std::pair<const Symbol *, Expr>> Choices = {};
  /// What must hold for each inner subscript to stay within its row.
  Expr StaysInRows = 1;
  /// An inner subscript runs out of its row, so the subscripts say nothing.
  bool LeavesRow = false;
  /// The same for all the expansions of one expression; 0 if it has none.
  unsigned Site = 0;
  /// The user's spelling, for messages.
  std::string Text = {};
  /// The region's own text for this one element, if its address can be taken.
  Span Lvalue = {};
  /// If a macro spells it instead: that use, and the element's part of its
  /// text.
  std::shared_ptr<const Expansion> InMacro = {};
  Span InExpansion = {};
};

/// Text in the region that names an object or one of its parts. A kernel cannot
/// use it as it stands, and needs a local in its place.
struct MemberRef {
  /// The expression, or a shorter one that it starts with.
  struct Step {
    const Variable *Of = nullptr;
    /// Empty inside a macro's definition.
    Span Text;
    std::string Spelled;
    bool IsIdentifier = false;
    /// Text is a container that is subscripted, and Of is its storage.
    bool IsElements = false;
    /// Text is a member function, and Of is the `this` that it implies.
    bool IsImplied = false;
  };
  /// The variable whose name the expression starts with.
  const Variable *Named = nullptr;
  /// Shortest first. None for a global that a called function names.
  std::vector<Step> Steps;
};

struct Block {
  /// It is a call that gets the address of a scalar or of a closure.
  bool PassesAddress = false;
  /// It is the call that a failed `assert` makes.
  bool Asserts = false;
  /// For a call that may set an `errno` which the program reads: its name with
  /// the opening parenthesis.
  Span Fallible = {};
  unsigned Arguments = 0;
  /// A result of zero is an error, unless the first argument is zero too.
  bool Underflows = false;
};

/// Children: the effects of the test, then the two branches.
struct Branch {
  Expr Condition;
  /// An arm that a constant turns off is empty. This is its text, if a kernel
  /// cannot keep that.
  Span Dead = {};
  bool HasDeadArm = false;
};

/// What propagateValues() finds out about a loop that counts.
struct InductionInfo {
  const Symbol *Counter = nullptr;
  /// The counter runs from Start to at most Limit (at least, when Downward).
  Expr Start, Limit;
  /// The distance between iterations; positive.
  Expr Stride;
  bool Downward = false;
  /// The counter's next value, with the condition that it does not wrap.
  Expr Next;
  /// Whether the variables in Start keep their values while the loop runs.
  bool StartIsStable = true;
};

/// An integer or a pointer, other than the counter, that each iteration moves
/// by the same amount.
struct Induction {
  const Variable *Var = nullptr;
  /// How far an iteration moves it, and the part of that which the test does.
  Expr Step, Lead;
  /// Where a pointer points before the loop.
  Place Start = {};
};

/// Clauses that pin a kernel's shape. Sizes are C expressions.
struct LaunchClauses {
  unsigned Collapse = 0;
  std::string Teams, Threads;
};

struct ReductionClause {
  ReductionOp Op = ReductionOp::Add;
  const Variable *Var = nullptr;
  /// For an array: the rows that are reduced.
  Interval Part = {};
};

/// What the user's own OpenMP directives say of a loop.
struct OpenMPLoop {
  /// Where the outermost of them starts.
  unsigned Construct = 0;
  /// It is only said to suit vector units, which run statements in order.
  bool IsSimd = false;
  /// The names of which each thread has its own, or a share of a reduction.
  std::vector<std::string> PerThread;
  /// For a kernel of the user's: its directives without their maps, and the
  /// arrays that they only copy in.
  std::vector<std::string> Directives, InOnly;

  bool isPerThread(const Variable &V) const;
};

struct LoopPragma {
  enum class Kind : std::uint8_t { None, Parallel, Serial };
  Kind Is = Kind::None;
  unsigned At = 0;
  LaunchClauses Pinned;
  std::vector<const Variable *> Private;
  std::vector<ReductionClause> Reductions;
  /// Set if the claim is that of a converted OpenMP directive.
  std::optional<OpenMPLoop> OpenMP;
  /// Why the directive that it has was not converted.
  std::optional<Objection> Left;

  bool isOwnKernel() const { return OpenMP && !OpenMP->Directives.empty(); }
};

/// What a range-based loop needs to become one that counts.
struct RangeElement {
  /// The loop's own declaration, such as `double &x`.
  Span Declaration;
  Place First;
};

/// What a call such as std::transform or memcpy needs to become a loop.
struct Algorithm {
  static constexpr const char *Unmeasured =
      "its ranges are not parts of arrays with a known length";

  std::string Name;
  /// The first element of each range. One that is assigned comes first.
  std::vector<Place> Ranges;
  /// If the length is not known yet: where Ranges[Measured] ends, and the
  /// counter.
  Place End;
  size_t Measured = 0;
  const Variable *Counter = nullptr;
  /// For each range, the read of its pointer.
  std::vector<Access *> Reads;
  /// The loop's body is these pieces with the call's own Operands between
  /// them. `$0` is an element of the first range, and so on.
  std::vector<std::string> Pieces;
  std::vector<Span> Operands;
  /// An iteration covers a whole row of this many elements.
  Expr RowLength = 1;
  /// It fills or copies, and computes nothing.
  bool OnlyMoves = false;
  /// For a reduction: its result, and the text of its first value if any.
  const Variable *Result = nullptr;
  Span Start;
};

/// A queued launch, and each of its tiles, copies the objects it uses whole.
constexpr int64_t MostCopiedBytes = 1024;

/// What it takes to repeat a loop of C in a function of its own.
struct Outline {
  /// A variable from outside that its text names.
  struct Input {
    std::string Name;
    /// Of a scalar, or of the innermost elements.
    std::string Type;
    /// For a pointer or an array: the lengths of all dimensions but the
    /// outermost, with 0 for one that is known only at run time.
    std::optional<std::vector<int64_t>> RowShape = {};
    bool IsGlobal = false;
  };
  std::vector<Input> Inputs;
  /// The function around the loop, and its closing brace.
  std::string Function;
  Span Brace;
};

/// Children: the effects of initialisation and test, the body, and the
/// effects of the increment.
struct Loop {
  Expr Condition;
  /// Where this holds on entry, the first test passes.
  Expr EntryCondition = 0;
  bool TestsLast = false;
  /// It calls a maths function that compilers do not vectorise.
  bool CallsMathLibrary = false;
  /// Set for a loop that counts; otherwise WhyUncounted says what it lacks.
  std::optional<InductionInfo> Count;
  Remark WhyUncounted;
  std::vector<Induction> Inductions;
  /// The user has no counter, so Count has one of ours that starts at 0.
  bool IsRecounted = false;
  /// OpenMP cannot take the header. The host runs its Initializer ahead of a
  /// kernel, which gets a header that is made from Count.
  bool IsRebuilt = false;
  /// It divides by an integer that may be zero.
  bool MayTrap = false;
  /// The text of `v[where]`, if the body is `if (v[i] < v[where]) where = i;`.
  /// Its accesses have the subscripts of the first iteration, since `v[i]`
  /// covers those of the others.
  Span Key;
  ValueType KeyType;
  /// By variable Id: the values on entry of the flags that the loop updates.
  std::map<unsigned, Expr> EntryValues;
  /// Why OpenMP cannot take the header as written; empty if it can.
  std::string WhyNotCanonical;
  /// It has to stay as it is, so a new header would not help.
  bool IsFrozen = false;
  /// From the keyword to the closing parenthesis; empty inside a macro.
  Span Header;
  /// The first part of that, if it has one.
  Span Initializer;
  /// The integer in a test of the form `counter < bound`.
  Span Bound;
  /// A test that OpenMP accepts only once it is solved for the counter.
  Span IrregularTest;
  /// An initialiser such as `{0}`, which OpenMP wants as `= 0`.
  Span BracedStart;
  std::optional<RangeElement> Range;
  std::optional<Algorithm> Library;
  /// The header declares its counter.
  bool DeclaresCounter = false;
  /// Another tool's hints, such as `#pragma unroll`, ahead of the loop.
  std::vector<Span> Hints;
  LoopPragma Pragma;
  /// Identifies its code across edits elsewhere; see Module::HasFingerprints.
  uint64_t Fingerprint = 0;
  /// In C: set if it means the same after the end of its function.
  std::optional<Outline> Outlined;

  /// It is the `do ... while (0)` of a macro.
  bool runsOnce() const { return TestsLast && Condition.isFalse(); }
  /// Its counter is all that tells one iteration from another.
  bool isPlain() const { return !IsRebuilt && Inductions.empty(); }
  const Induction *induction(const Variable *V) const;
};

struct Jump {
  enum class Kind : std::uint8_t { Break, Continue, Return, Goto, Exit };
  Kind Is = Kind::Break;
  /// The statement that the jump ends or continues; null if outside the region
  /// and for a goto.
  const Stmt *Target = nullptr;
};

struct Declaration {
  /// Null for a type, or a variable that the region never uses.
  const Variable *Var = nullptr;
  std::string Name;
  /// The offset after which the declaration is not needed.
  unsigned NeededUntil = 0;
  /// The memory that ends with the variable: its own bytes if arrays are among
  /// them, and the storage of its containers.
  std::vector<const Variable *> Owns = {};
  /// It owns memory whose size is not known.
  bool OwnsMore = false;
  /// Code that is not followed runs when it ends.
  bool HasDestructor = false;
};

/// `Left - Right`, for two pointers or iterators.
struct PointerDifference {
  Place Left, Right;
  const Variable *Result = nullptr;
};

/// Something that only the host can do.
struct Effect {
  /// Completes "the loop ...", such as "calls 'rand'".
  Remark What;
  /// It may read or write anything that is exposed.
  bool IsOpaque = false;
  /// It is a call of code that was never seen, so it cannot reach a variable
  /// with a EscapeInfo.
  bool IsUnseen = false;
  /// It is a call whose effects the user has stated.
  bool IsStated = false;
  /// All that it does is free this pointer's allocation of FreedBytes.
  const Variable *Freed = nullptr;
  Expr FreedBytes;
  /// For free() and realloc(): the text of the pointer.
  Span FreedPointer;
  bool KeepsContents = false;
  bool MayThrow = false;
  /// It ends the program at once, so no data has to come home first.
  bool Aborts = false;
  /// It ends the program, after code that may look at any data.
  bool RunsExitHandlers = false;
  /// It writes to a file or a stream.
  bool Prints = false;
  bool ReadsClock = false;
  /// It does not happen where this C condition holds, which restates Tested.
  std::string Unless = {};
  Span Tested = {};
  /// It happens only the first time, as a static variable's construction does.
  bool IsOnce = false;
  /// It stands for this. Within one array that is no effect after all.
  std::optional<PointerDifference> Compares = {};
  bool MayFree = false;
  /// It gives new memory its contents, as calloc() does.
  bool Allocates = false;
  /// It makes a container, which may take over the storage of another.
  bool MakesContainer = false;
  /// It copies a container of plain elements: the storage of that one, and of
  /// the other unless that is new.
  const Variable *CopiesFrom = nullptr, *CopiesTo = nullptr;
  /// Control may arrive here from anywhere.
  bool IsLabel = false;
  /// The text cannot be copied or enclosed, so no data stays mapped across it.
  bool IsBarrier = false;
  /// Only GPUs cannot do it.
  bool RunsOnCpuDevice = false;
  /// These two keep nothing on the host. GCC before 13 cannot compile the first
  /// for a device, nor Clang the second directly under a combined target
  /// directive.
  bool NeedsNewGcc = false, NeedsSplitDirective = false;
};

/// A statement that does nothing but store or return one number: an `int`, a
/// `long`, a `float` or a `double`.
struct Assignment {
  enum class Op : std::uint8_t { Set, Add, Subtract, Multiply, Return };
  Op Is = Op::Set;
  /// An lvalue, or the name that it declares; and what is on the right.
  Span Target, Value;
  bool IsReal = false;
  /// Value is an lvalue of the same type.
  bool Copies = false;
  /// Value is a call of this function, which returns the same type.
  std::string Callee = {};
  /// `float` or `double`, if Value is converted to that first.
  std::string ValueType = {};
};

/// How a statement appears in the source.
struct Spelling {
  Span Text;
  /// Code can go right before and after Text, which a macro can prevent.
  bool IsEditable = false;
  /// It is not editable, but braces can go around it: it has an OpenMP
  /// directive.
  bool IsEnclosable = false;
  /// Its neighbours are statements of a block, so more can be added beside it.
  bool IsInBlock = false;
  /// Text starts with a brace and ends with its partner, outside any macro.
  bool IsBraced = false;
  /// A return, break, continue, goto or call of exit(), and nothing else.
  bool IsJump = false;
  /// It is an algorithm inside an expression, and Text is the call.
  bool IsExpression = false;
  /// It returns an object that owns memory.
  bool ReturnsStorage = false;
  /// The condition of a loop or a branch, unless a macro shares it.
  Span Test = {};
  /// For an arm of a branch, or the header of a loop, inside a macro: that use,
  /// and its part of the text.
  std::shared_ptr<const Expansion> InMacro = {};
  Span InExpansion = {};
  std::optional<Assignment> Assigns = {};
};

/// Marks the effects of a call whose function may be translated as well.
struct Call {
  std::string Name;
  /// Function::Key, or the linker's name if File is set. It is empty for a
  /// region inside a called function.
  std::string Key;
  /// The other source file that defines the function.
  std::string File = {};
  /// An argument is a temporary that holds or owns an array.
  bool PassesTemporary = false;
  /// It is one of MPI's, which a translation wraps.
  bool IsOfMpi = false;
  /// It is known to lead to no kernel.
  bool IsIdle = false;
  /// The region's own text makes the call.
  bool IsDirect = false;
  /// The function sees to its own transfers, so its effects need none.
  bool IsFollowed = false;
  /// It is followed, and leads to kernels.
  bool Launches = false;
};

struct Stmt {
  /// Statements are numbered in source order; those inside this one come before
  /// EndId.
  unsigned Id = 0, EndId = 0;
  const Stmt *Parent = nullptr;
  std::vector<std::unique_ptr<Stmt>> Children;
  std::variant<Block, Branch, Loop, Access, Jump, Declaration, Effect,
               MemberRef>
      Node;
  /// Where messages point.
  unsigned At = 0;
  /// Set for the statements that the user wrote in the region.
  std::optional<Spelling> Source;
  std::optional<Call> Calls;
  /// The condition under which the next statement of the block is reached.
  Expr FallsThrough = 1;

  template <typename T> const T *as() const { return std::get_if<T>(&Node); }
  template <typename T> T *as() { return std::get_if<T>(&Node); }
  bool contains(const Stmt &S) const { return Id <= S.Id && S.Id < EndId; }

  const Stmt &head() const { return *Children[0]; }
  const Stmt &thenBranch() const { return *Children[1]; }
  const Stmt &elseBranch() const { return *Children[2]; }
  const Stmt &init() const { return *Children[0]; }
  const Stmt &test() const { return *Children[1]; }
  const Stmt &body() const { return *Children[2]; }
  const Stmt &increment() const { return *Children[3]; }
  bool isFollowedCall() const {
    return Calls && Calls->IsFollowed && Calls->IsDirect;
  }
  /// The innermost statement around this one, or itself, that the user wrote.
  const Stmt *written() const {
    return Source || !Parent ? this : Parent->written();
  }
  const Loop &loop() const { return std::get<Loop>(Node); }
  /// Null unless this is a loop that counts.
  const InductionInfo *counting() const;
  /// The text of a statement that the user wrote.
  const Spelling &spelling() const;
};

/// Consecutive statements with one parent.
struct StmtRun {
  const Stmt *First = nullptr, *Last = nullptr;

  StmtRun() = default;
  StmtRun(const Stmt &Only) // NOLINT(google-explicit-constructor)
      : First(&Only), Last(&Only) {}
  StmtRun(const Stmt &First, const Stmt &Last) : First(&First), Last(&Last) {}
  bool contains(const Stmt *S) const {
    return S && First->Id <= S->Id && S->Id < Last->EndId;
  }
  std::vector<const Stmt *> statements() const;
  Span text() const {
    return {First->spelling().Text.Begin, Last->spelling().Text.End};
  }
};

/// Calls \p Visit on every statement in \p Run, parents first.
void walk(StmtRun Run, llvm::function_ref<void(const Stmt &)> Visit);
/// The first statement in \p Run that passes \p Test, or null.
const Stmt *findIn(StmtRun Run, llvm::function_ref<bool(const Stmt &)> Test);

/// The same for the statements that are a \p T.
template <typename T>
const Stmt *findIn(StmtRun Run, llvm::function_ref<bool(const T &)> Test = {}) {
  return findIn(Run, [&](const Stmt &S) {
    return S.as<T>() && (!Test || Test(*S.as<T>()));
  });
}

/// Calls \p Visit on statements in \p Run, and on their children if it returns
/// true.
void descend(StmtRun Run, llvm::function_ref<bool(const Stmt &)> Visit);

template <typename T>
void forEach(StmtRun Run,
             llvm::function_ref<void(const Stmt &, const T &)> Visit) {
  walk(Run, [&](const Stmt &S) {
    if (const T *Node = S.as<T>())
      Visit(S, *Node);
  });
}

/// Whether the write \p A to an element may change \p V, a member of an object
/// that may be that element.
bool mayReachMember(const Access &A, const Variable &V);
/// Whether \p S is a jump that takes control out of \p Run.
bool jumpsOutOf(const Stmt &S, StmtRun Run);
/// Whether some jump may end the loop \p L before its test fails.
bool mayEndEarly(const Stmt &L);
/// Whether \p Code calls something that could end the program, or throw.
bool mayNotReturn(StmtRun Code);
/// Whether every path through \p S ends the program.
bool endsProgram(const Stmt &S);
/// The loop that is the whole body of the loop \p L, or null.
const Stmt *perfectlyNestedLoop(const Stmt &L);
/// The statements in the body of the loop \p L, without the braces around them.
std::vector<const Stmt *> statementsOf(const Stmt &L);
bool hasLoop(StmtRun Code);
/// The depth of the deepest nest in \p S, counting \p S itself.
unsigned loopDepth(const Stmt &S);
/// The counter of \p L, a loop that counts.
inline const Variable &counterOf(const Stmt &L) {
  return *L.counting()->Counter->Var;
}

/// Variable::needsOwnName(), for \p Code alone.
bool needsOwnName(const Variable &V, const Stmt &Code);

} // namespace looplift

#endif
