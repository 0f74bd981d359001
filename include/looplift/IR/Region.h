// Regions, and the file that holds them.
#ifndef LOOPLIFT_IR_REGION_H
#define LOOPLIFT_IR_REGION_H

#include "looplift/IR/Stmt.h"
#include <deque>
#include <set>

namespace looplift {

/// One instantiation of the template that a region is in.
struct Instance {
  /// Such as "T = float, Radius = 2".
  std::string Arguments;
  /// A constant condition that holds in it alone; empty if none can be written.
  std::string Test;
  /// Integer template parameters are kept as names, not replaced by numbers.
  bool IsGeneral = false;
};

/// How often a call is made each time that the code around it runs.
enum class Frequency : std::uint8_t { Sometimes, Once, Repeatedly };
/// That of a call made \p Inner by a function that is called \p Outer.
inline Frequency within(Frequency Outer, Frequency Inner) {
  return std::min(Outer, Inner) == Frequency::Sometimes
             ? Frequency::Sometimes
             : std::max(Outer, Inner);
}

/// A function that a region calls, directly or not.
struct Function {
  /// The same for all instantiations of a template.
  std::string Key;
  std::string Name;
  /// Why its text has to stay as it is.
  std::optional<Reason> WhyFixed;
  /// The linker's name, if regions in other source files call it.
  std::string Symbol;
  /// Where an attribute must give it a linker's name of its own, since other
  /// source files may have it untranslated.
  std::optional<unsigned> RenameAt;
  Frequency Runs = Frequency::Sometimes;
};

/// Of a region that has no pragma.
struct Inference {
  /// It takes `scop` and `endscop` to mark it.
  bool IsRun = false;
  /// Functions that it calls would have regions of their own without it.
  bool HidesRegions = false;
  /// A function that it calls has a time loop, or may have one.
  bool CallsTimeLoop = false;
  /// Why it is there only to be explained; empty if it may be offloaded.
  std::string WhyFrozen;
};

/// The code under one `offload` pragma, between `scop` and `endscop`, or in a
/// function that such code calls. In a template it is lowered once or twice for
/// each instantiation.
struct Region {
  /// From name(), or else the function and line.
  std::string Name;
  /// The offset of the pragma, or of the function's name.
  unsigned At = 0;
  /// Set if this is the body of a called function.
  std::optional<Function> BodyOf;
  std::optional<Inference> Inferred;
  /// Function::Key of the function that it is in.
  std::string Inside;
  /// The text of its statements; empty unless code can go around them.
  Span Text;
  std::optional<Instance> In;
  LaunchClauses Pinned;
  /// A block of the region's statements.
  std::unique_ptr<Stmt> Body = std::make_unique<Stmt>();
  /// The region may run again with the same variables, as in a loop.
  bool MayRepeat = false;
  /// It calls functions that GPUs lack, and a translation supplies: builtins
  /// such as __builtin_sin, abs() for integers, and those of C's <complex.h>.
  bool CallsMathBuiltin = false, CallsAbs = false, CallsComplexLibrary = false;
  /// The program reads what maths functions have left in `errno`.
  bool KeepsErrno = false;
  /// The `static` names of headers that kernels reach, which Clang would take
  /// for one in all sources.
  std::set<std::string> HeaderStatics;
  /// Constant conditions on the classes whose members it reaches.
  std::set<std::string> Layouts;
  /// The macros and enumerators whose values the analyses rely on.
  std::map<std::string, int64_t> Constants;
  /// Must hold when the region starts: objects that trade places have equal
  /// sizes.
  Expr Assumes = 1;
  /// Names with a use that no MemberRef covers, as in `sizeof`.
  std::set<std::string> UnseenUses;
  /// The names of structured bindings, which no OpenMP directive may capture.
  struct Binding {
    std::string Name;
    unsigned DeclaredAt = 0, UsedAt = 0;
  };
  std::vector<Binding> Bindings;
  /// The `register` keywords of its variables, whose addresses GCC would need.
  std::vector<Span> Registers;
  /// What the frontend has to say of its own text.
  std::vector<Diagnostic> Warnings;
  /// Set when no loop of the region may be offloaded.
  std::optional<Reason> Unsupported;

  /// Adds a variable with its initial symbol. Addresses are stable.
  Variable &addVariable(Variable V);
  Symbol &addSymbol(const Variable &V, const Stmt *DefinedAt);
  std::deque<Variable> &variables() { return Variables; }
  const std::deque<Variable> &variables() const { return Variables; }
  /// \p Text with the identifiers of parts replaced by the user's spelling.
  std::string inUserTerms(llvm::StringRef Text) const;
  Remark respell(const Remark &Said) const;
  /// Sets Id, EndId and Parent throughout Body.
  void number();

private:
  std::deque<Variable> Variables;
  std::deque<Symbol> Symbols;
};

struct Directive {
  enum class Kind : std::uint8_t { If, Else, Endif, Other };
  Kind Is = Kind::Other;
  unsigned At = 0;
};

/// An OpenMP directive of the user's, without which the file was parsed.
struct ConvertedDirective {
  enum class Kind : std::uint8_t {
    /// It makes its loop parallel.
    Loop,
    /// It is inside such a loop, and matters only while threads run that.
    Inner,
    /// The same, in a kernel that keeps its directives.
    InKernel,
    /// It starts, joins or picks threads that no longer exist.
    Team,
    /// A `parallel` that keeps the first statements of its block: Statement.
    Prefix,
    /// No directive, but a call that asks about those threads. Answer takes its
    /// place.
    Query,
  };
  Kind Is = Kind::Loop;
  /// OpenMPLoop::Construct.
  unsigned Construct = 0;
  Span Directive, Statement;
  /// What goes ahead of Statement where that runs on the host; may be empty.
  std::string OnHost = {};
  /// It has as many tokens as the call.
  llvm::StringRef Answer = {};
};

/// How a statement in a loop reads with the function that it calls in its
/// place.
struct Inlining {
  Span Statement;
  /// The function's body, and what goes around that.
  SourceText::Piece Before, Body, After;
  /// The function's linker name.
  std::string Symbol;
  /// Where its definition starts, if no other file can call it.
  std::optional<unsigned> MayBeUnusedAt = {};
};

struct Module {
  SourceText Source;
  /// For a header: its absolute path, with symbolic links resolved.
  std::string HeaderPath;
  /// It is included inside braces, so it cannot hold definitions of ours.
  bool StartsInBraces = false;
  /// A `for` cannot declare its counter.
  bool IsC89 = false;
  bool IsCxx = false, IsCxx11 = false, IsCxx17 = false;
  bool HasExceptions = false;
  /// Other threads, or MPI, may use memory beside what a region uses. That is
  /// ruled out only for a whole program in one source.
  bool MayShareMemory = true;
  /// Loop::Fingerprint is set. Only tuning needs it.
  bool HasFingerprints = false;
  /// The program's behaviour depends on __LINE__.
  bool UsesLineNumbers = false;
  /// Set if MPI is declared: where the last line that it takes ends.
  std::optional<unsigned> MpiDeclaredAt;
  /// Where definitions can go ahead of all code, or the end of a line that they
  /// have to follow.
  unsigned PreambleEnd = 0;
  /// It includes one of the project's own, which may hold helpers too.
  bool IncludesHeaders = false;
  /// The user's macros, and whether each names a member that is called as it
  /// is.
  std::map<std::string, bool, std::less<>> Macros;
  /// The pragmas that the translation leaves out, in order.
  std::vector<Span> Pragmas;
  std::vector<ConvertedDirective> Converted;
  /// The preprocessor's directives in order, pragmas apart.
  std::vector<Directive> Directives;
  /// Those with pragmas, and then the bodies of called functions.
  std::vector<std::unique_ptr<Region>> Regions;
  /// In order. A header has none.
  std::vector<Inlining> Inlinings;
  /// About pragmas that belong to no region.
  std::vector<Diagnostic> Warnings;

  /// Whether \p Text means the same when it is enclosed in braces and repeated.
  bool canRepeat(Span Text) const;
};

/// Calls \p Visit on each identifier of the C code \p Text, in order.
void forEachWord(llvm::StringRef Text,
                 llvm::function_ref<void(llvm::StringRef)> Visit);

/// Whether a macro of this name would change our directives or attributes.
bool isOpenMPKeyword(llvm::StringRef Word);

/// Prints the statement tree, for tests and debugging.
void print(const Region &R, llvm::raw_ostream &OS);

} // namespace looplift

#endif
