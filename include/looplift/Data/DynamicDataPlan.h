// Data that stays on the device across calls. Which memory a function's kernels
// use is known only when they run, so a data manager in the translated program
// lists what is mapped, and host code asks it for what it touches.
#ifndef LOOPLIFT_DATA_DYNAMICDATAPLAN_H
#define LOOPLIFT_DATA_DYNAMICDATAPLAN_H

#include "looplift/Analysis/Footprint.h"
#include "looplift/Data/Profitability.h"
#include "looplift/Data/TimeTiling.h"

namespace looplift {

/// Memory that a host statement asks the data manager for, before it runs.
struct HostAccess {
  enum class Use : std::uint8_t {
    Read,
    Write,
    /// All of it is written, so the old contents are not fetched.
    Overwrite,
    /// It is about to be freed: with its contents needed, or not.
    Evict,
    Forget,
  };
  enum class Form : std::uint8_t {
    /// Any memory that may hold Type.
    Anywhere,
    /// The bytes of Var itself.
    Variable,
    /// Range, in the outermost dimension of Var.
    Range,
    /// Range, in bytes from where Var points.
    Bytes,
    /// The element of Var with these Subscripts.
    Element,
    /// The element that the user's Lvalue names.
    Written,
    /// The block from malloc() that the user's Lvalue points to.
    Allocation,
    /// Everything, but only if the program ends.
    AtExit,
    /// Any table of pointers.
    Tables,
  };
  Use Is = Use::Read;
  Form Where = Form::Anywhere;
  const Variable *Var = nullptr;
  ValueType Type = {};
  Piece Range = {1, {}};
  std::vector<Expr> Subscripts = {};
  Span Lvalue = {};
  /// Where this fails, it could be anywhere.
  Expr Requires = 1;
  /// The access or the effect that needs it.
  const Stmt *For = nullptr;
  /// It is needed only if the step's Deferral fails.
  bool IsDeferred = false;
};

/// Completes "the host ...".
Remark purposeOf(const HostAccess &L);

/// A copy of one container to another, which the device repeats on its own data
/// once the host has made it.
struct Mirror {
  const Variable *From = nullptr, *To = nullptr;
  /// To is declared by the code.
  bool IsNew = false;
};

/// How an Assignment may be left to a chain, so that it does not end one.
struct Deferral {
  enum class Kind : std::uint8_t {
    /// An element changes by a value that the host works out.
    Update,
    Copy,
    /// The two ends of a call, whose result a launch has yet to reduce.
    Return,
    Receive,
  };
  Kind Is = Kind::Update;
  /// Where this holds, all that uses the target asks the data manager first.
  Expr IsWatched = 0;
  /// For Receive.
  const Call *From = nullptr;
};

/// What the data manager is told around one piece of host code.
struct ManagerStep {
  enum class Form : std::uint8_t { Statement, Declaration, Test };
  /// While it is paused, called functions run on the host.
  enum class Pause : std::uint8_t {
    None,
    /// The data stays where it is.
    Hide,
    /// All that has escaped goes back to the host, or all there is.
    Escaped,
    All,
  };
  const Stmt *At = nullptr;
  /// If it is for several kernels, the last of them.
  const Stmt *Last = nullptr;
  Form Is = Form::Statement;
  std::vector<HostAccess> HostAccesses = {};
  std::vector<Mirror> Mirrors = {};
  /// Kernels run in the middle of the code, and the host accesses last through
  /// them.
  bool IsShared = false;
  /// It fills new memory, which a guess may have taken in.
  bool Allocates = false;
  /// It reads a clock, which should not run ahead of queued launches.
  bool EndsChain = false;
  std::optional<Deferral> Defers = {};
  Pause Pauses = Pause::None;
  /// Completes "the host ...", and is about PauseAt.
  Remark WhyPaused = {};
  const Stmt *PauseAt = nullptr;
  /// The linker's names of its callees in other files. It pauses unless each of
  /// them turns out to be translated.
  std::vector<std::string> Foreign = {};
  /// It also pauses unless these C conditions hold, and with PausesOnce the
  /// first time that it runs.
  std::vector<std::string> PausesUnless = {};
  bool PausesOnce = false;

  /// Whether the data manager must also hear when the code ends.
  bool hasEnd() const {
    return Pauses != Pause::None || !Foreign.empty() || !PausesUnless.empty() ||
           PausesOnce || (IsShared && !HostAccesses.empty());
  }
};

/// What a region knows of an array before any kernel has used it.
struct ArrayHints {
  const Variable *Array = nullptr;
  /// Code that is not followed cannot reach it.
  bool IsConfined = false;
  bool IsUninitialized = false;
  /// It is not blank if one of these leads to the same address.
  std::vector<const Variable *> Others = {};
};

/// What Dead leads to when a region ends is not needed, unless one of Live
/// leads there too.
struct DeadOnExit {
  const Variable *Dead = nullptr;
  std::vector<const Variable *> Live;
};

struct DynamicDataPlan {
  /// Outer steps come before the ones inside them.
  std::vector<ManagerStep> Steps;
  /// Statements with Declarations of memory that must be unmapped as it ends.
  std::vector<const Stmt *> Owners;
  /// The variables that queued launches may have yet to reduce into.
  std::vector<const Variable *> Awaited;
  /// For the tuner, the chains of a region count as one kernel, whose Nest is
  /// its first loop. Steps counts their passes over the data.
  std::shared_ptr<Kernel> Chains;
  TimeTileSizes ChainSizes;
  std::vector<ArrayHints> Known;
  std::vector<DeadOnExit> DeadOnExits;
  /// How often a kernel is expected to run, if each has to earn its place.
  std::optional<Amount> Repeats;
  /// Some host loop borrows element by element.
  bool DividesLoops = false;
};

} // namespace looplift

#endif
