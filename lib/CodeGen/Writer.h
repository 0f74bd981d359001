// Writes one data region: its data directives and its kernels.
#ifndef LOOPLIFT_LIB_CODEGEN_WRITER_H
#define LOOPLIFT_LIB_CODEGEN_WRITER_H

#include "Orders.h"
#include "looplift/CodeGen/CodeGen.h"
#include <set>

namespace looplift {

class Writer {
public:
  Writer(const Module &File, const Region &Of, const DataRegion &R,
         Editor &Text, Helpers &Used)
      : File(File), Of(Of), R(R), Text(Text), Used(Used) {}
  void write();

private:
  // Parts.cpp
  /// Definitions of the parts that \p Code names. With \p Kernel, those that it
  /// assigns are not constant.
  Lines definitions(llvm::ArrayRef<Line> Code,
                    const Kernel *Assigner = nullptr);
  /// \p Code, in a block with its definitions if it needs any.
  Lines withDefinitions(const Lines &Code);

  // Objects.cpp
  std::string proxyName(const Variable &Of) const;
  std::string addressOf(const ProxyObject &Object) const;
  Lines proxyObject(const KernelLaunch &L, const ProxyObject &Object);
  /// Edits the kernel's text, and returns the declarations that go at the start
  /// of its body.
  Lines replaceObjects(const KernelLaunch &L);
  std::string replacementFor(const KernelLaunch &L, const LocalUse &Each,
                             Lines &Declarations);
  void linkGlobals(const KernelLaunch &L, Lines &Before, Lines &After);

  // Rows.cpp
  Lines listRows();
  Lines listRows(const RowSection &Part);
  std::string mapRows(bool Enters) const;
  std::string rowTransfer(const Transfer &T);

  // Data.cpp
  void surround(StmtRun Code, Lines Before, Lines After, bool NeedsBraces);
  bool holdsNumbers() const;
  /// The mapped part of \p Part, as seen through the pointer \p Name.
  std::string section(const Section &Part, const std::string &Name);
  std::string section(const Section &Part);
  std::string firstIndex(const Section &Part);
  Lines objectDirectives(const char *Directive, const char *Way);
  Lines dataDirectives(const char *Directive, const char *Copying,
                       const char *Other,
                       llvm::function_ref<bool(const Section &)> Skips,
                       llvm::function_ref<bool(const Section &)> Copies);
  /// With \p Pause, these resume and suspend.
  Lines enter(const Transfer *Pause);
  Lines leave(const Transfer *Pause);
  Lines endScratches();
  std::string isDeadOnExit(const Section &Part) const;
  Lines leaveUnlessDead(const Section &Part);
  Lines onHost();
  /// \p Code, which calls OpenMP, such that `errno` stays as it is.
  Lines keepingErrno(Lines Code);
  void announce();

  // Spans.cpp
  /// The name of the span variable for \p V, which this call brings about.
  std::string span(const Variable &V);
  std::string allSpans();
  std::string spanList(const Transfer *Pause);
  /// The items of a list of all that it maps, and a test that calls one of the
  /// functions that find out whether something fits.
  std::string spansToMap();
  std::string roomTest(const std::string &Asks);
  Lines cover(const std::string &Span, llvm::ArrayRef<Piece> Pieces);
  Lines spanDefinitions();
  struct GuardTest {
    std::string Code, Failure;
  };
  std::vector<GuardTest> guardTests();
  std::string guard();
  std::string keepCall();

  /// What the data manager has to know of \p Part, as flags.
  std::string needOf(const Section &Part);

  // Inspections.cpp
  /// The statements that narrow spans to what exists, after \p Declared.
  Lines findExtents(Lines &Declared);
  Lines inspections(Lines &Declared, Lines &Afterwards);

  // Twins.cpp
  std::string twinFlagsOf(const Section &Part);
  /// The span of what is known to exist of \p Part.
  std::string known(const Section &Part);
  bool isCopiedByHelpers(const Section &Part) const;
  bool mayMeetTwins() const {
    return R.sectionsHaveTwins() || !R.mapsByItself();
  }
  Lines claim();
  Lines copyIn(const Transfer *Pause);
  Lines copyOut(const Transfer *Pause);
  /// In place of `target update` for array[first:length].
  std::string copyPart(const std::string &Array, const Interval &Range,
                       bool ToDevice);
  std::string copyElement(const std::string &Array,
                          llvm::ArrayRef<Expr> Subscripts, bool ToDevice);
  std::string twinnedTransfer(const Transfer &T);
  Lines updates(llvm::ArrayRef<Capture> Whole, bool ToDevice);
  std::string rowCare() const;
  std::string guessLimits();
  void testMemory(std::vector<GuardTest> &Tests);
  /// Goes around the runtime's own copies, which know nothing of twins.
  Lines exchanges(const KernelLaunch &L);

  // Ranks.cpp. Without --mpi these give nothing.
  /// What goes around the launch of \p L, to make passes of it.
  Wrapping passes(const KernelLaunch &L, const LoopFacts &Facts);
  Lines describeReaches(const Decomposition &Own);
  Lines combineResults(const LoopFacts &Facts, Lines &Before) const;
  bool isNarrowed(const Stmt &L) const;

  // Transfers.cpp
  Lines transfers(llvm::ArrayRef<Transfer> List);

  // Kernels.cpp
  void writeKernel(const KernelLaunch &L);
  void writeShape(const KernelLaunch &L, const KernelShape &Shape);
  /// The headers that some loops get in place of their own.
  using Headers = std::map<const Stmt *, std::string>;
  Lines writeBody(const KernelLaunch &L, const KernelShape &Shape,
                  Lines &Before, const Headers &Given = {},
                  Respellings Elements = {});
  std::string captureClauses(const KernelLaunch &L, const LoopFacts &Facts,
                             bool MapsSums = false);
  /// Writes the loops of \p L and their directives, but for what it returns.
  Wrapping writeLaunch(const KernelLaunch &L, const KernelShape &Shape,
                       Lines &Before, Lines &Using,
                       OrderWriter *Order = nullptr);
  Wrapping writeLoops(const KernelLaunch &L, const KernelShape &Shape,
                      Lines Directives, Lines &Before, Lines &Using);
  Reuse readsOf(const KernelLaunch &L) const;
  Lines namesUsedBy(const KernelLaunch &L) const;

  // Reductions.cpp
  void declareReductions(const Kernel &K, const LoopFacts &Facts,
                         Lines &Before);
  Line moveAccumulator(const Reduction &Sum, bool ToDevice);

  // LastValues.cpp
  struct LastValues {
    /// These go around the launch, and on its target construct.
    Wrapping Around;
    std::string Maps;
  };
  /// Edits the body of \p K, and makes the last values in \p Facts private.
  LastValues passLastValues(const Kernel &K, const KernelShape &Shape,
                            LoopFacts &Facts);

  // Fragments.cpp
  /// Returns the text that takes the place of the loop.
  Lines writeLoopNests(const KernelLaunch &L, const KernelShape &Shape);
  Lines onHost(const LoopNest &F, const KernelShape &Shape,
               llvm::ArrayRef<Capture> Lent);

  // Joining.cpp
  /// What goes at the start of the body of \p L. Adds the reads of it to
  /// \p Into.
  Lines fusedValues(const KernelLaunch &L, Respellings &Into);
  void writeShared(llvm::ArrayRef<KernelLaunch> Group);

  // Trials.cpp
  /// Moves results between the user's variables and those of the runtime.
  struct TrialCopies {
    Lines Declarations, In, Out;
  };
  Line copyInShape(const KernelLaunch &L, const KernelShape &Shape);
  /// These two leave a last branch open for the kernel in its own shape.
  void writeSizeTests(const KernelLaunch &L);
  void writeTrial(const KernelLaunch &L);
  /// A variable or a section that a launch uses, and that others can see.
  struct KernelMemory {
    const Variable *Of = nullptr;
    /// How the host spells it, and the arguments `array, first, length, size`.
    std::string Name, Where;
    bool IsMapped = false;
    SectionUse Use;
  };
  std::vector<KernelMemory> memoryOf(const KernelLaunch &L,
                                     TrialCopies &Copies);
  Lines listMemory(const KernelLaunch &L, TrialCopies &Copies);

  /// looplift_memory::mapped.
  enum class Mapped : std::uint8_t { No, Yes, OnlyOnDevice };
  void describeMemory(const Variable &V, const Kernel &K,
                      const std::string &Where, Mapped How,
                      const SectionUse &Use, Lines &Into) const;
  /// Ends inside the loop over the runs that the runtime asks for.
  Lines openTrial(const Kernel &K, const std::string &Lengths,
                  const Lines &Memory, const Lines &Declarations);

  // Events.cpp. Without instruments, those that return lines give none.
  /// The name of a local that sizeDefinitions() then defines.
  std::string elementSize(const Variable &Array);
  Lines sizeDefinitions() const;
  /// What one launch has to read and write, as an expression.
  std::string bytesOf(const KernelLaunch &L, bool CountsPoints = true);
  Wrapping kernelEvent(const std::string &Name, const Stmt &Loop, bool Reduces,
                       llvm::function_ref<std::string()> Bytes);
  /// A declaration, for the start of a block that runs because one of \p Tests
  /// has failed, or else for the reason \p Otherwise.
  Lines fallbackEvent(llvm::ArrayRef<GuardTest> Tests,
                      const std::string &Otherwise, const Stmt &At) const;
  /// These name the memory that helpers are about to move.
  Lines labels();
  Lines labelRows() const;
  /// \p Part has ended up under the scratch name \p Name.
  std::string endScratch(const Variable &Name, const Section &Part);

  // Checks.cpp
  Lines layoutDefinitions() const;
  Lines describeForCheck(const Kernel &K, const KernelMemory &Each);
  void reverse(const Kernel &K);
  /// Leaves a branch open for the kernel, and returns the shape to give it.
  KernelShape writeCheck(const KernelLaunch &L);

  // Blocks.cpp
  void writeTimeTiled(const TiledTimeLoop &B);
  std::string spanInBlocks(const Variable &V);
  std::string timeTilingTest(const TiledTimeLoop &B);
  Lines epoch(const TiledTimeLoop &B, Lines &Using);
  Lines launchBlocks(const TiledTimeLoop &B, llvm::ArrayRef<std::string> Sums,
                     Lines &Using);
  /// The user's nests in full, or one tile's share of them.
  enum class Share : std::uint8_t { All, Tile, AlignedTile };
  Lines stepsOnCopies(const TiledTimeLoop &B, const std::string &End,
                      Share Runs, Lines &Using);
  std::string shortRowsTest(const TiledTimeLoop &B) const;
  Lines cutToTile(const TiledTimeLoop &B, const TiledStatement &S, size_t Stage,
                  bool Aligns);
  void sumBySteps(const TiledTimeLoop &B, const TiledStatement &S);
  Lines catchUp(const TiledTimeLoop &B) const;

  // Algorithms.cpp
  /// Returns the text that it has written.
  Lines writeAlgorithm(const Stmt &L, Lines &Before);
  /// Lets the loop \p L stand in an expression.
  void encloseExpression(const Stmt &L);

  // LoopHeaders.cpp
  std::string headerText(const Stmt &L, Span Part) const;
  void replaceHeader(const Stmt &L, const std::string &Header);
  /// Puts a loop over the two parts of [First, End) around the aligned loop of
  /// \p K, and returns the header of that one.
  std::string alignRows(const Kernel &K, const Expr &First, const Expr &End,
                        bool IsWide, Lines &Using);
  /// Returns the text that it has written anew.
  std::string rewriteHeader(const Stmt &At, const Stmt &As, Lines *Before);

  const Module &File;
  const Region &Of;
  const DataRegion &R;
  Editor &Text;
  Helpers &Used;
  std::set<const Variable *, ById> Spans, Sized;
  /// The sections that are checked, and the widest real number in each.
  std::map<const Variable *, int, ById> Layouts;
  /// What reverse() has added to the kernel that is being written.
  Lines Reversal;
  /// The steady parts that inner code has used, which are defined at the top.
  std::set<const Variable *, ById> Hoisted;
  bool ListsSpans = false, ListsOthers = false;
  /// The items of the list that the data manager is given.
  std::string Needs;
};

/// Defines those of \p Region's parts that \p Code names and that pass \p Test.
Lines defineParts(const Module &File, const Region &Of,
                  llvm::ArrayRef<Line> Code, Helpers &Used,
                  llvm::function_ref<bool(const Variable &)> Test,
                  llvm::function_ref<bool(const Variable &)> IsAssigned);
/// Defines all of them, as constants.
Lines defineParts(const Module &File, const Region &Of,
                  llvm::ArrayRef<Line> Code, Helpers &Used);
/// The kernel's facts, with each of its own objects in place of that object's
/// members.
LoopFacts withWholeObjects(const KernelLaunch &L);
/// What follows `for` in the directive of a loop on a GPU, so that GCC too
/// gives it all the lanes of a warp.
std::string lanesFor(const Stmt &Loop, const LoopFacts &Facts, Helpers &Used);
/// The private and reduction clauses.
std::string copyClauses(const LoopFacts &Facts);
/// Declares those of the reductions in \p K that compilers would combine
/// through libatomic, which the link may not have.
void declareWideReductions(const Kernel &K, Helpers &Used);
std::string reductionClauses(const LoopFacts &Facts);
/// OpenMP has no reductions of its own for classes.
bool needsDeclaration(const Reduction &R);
/// The name of \p V without its scope.
std::string localName(const Variable &V);
/// `array, first, length, size`, for the runtime.
std::string spanArguments(const std::string &Span);
/// The flags for the twins of an array of \p Type. \p Size may spell the bytes
/// of an element.
std::string twinFlags(WriteBack How, const ValueType &Type,
                      const std::string &Size = {});
/// The num_teams and thread_limit clauses.
std::string launchSizes(const KernelShape &Shape);
/// \p Code after \p Definitions, in a block if there are any.
Lines inBlockWith(Lines Definitions, Lines Code);
/// References in place of the structured bindings that \p Code uses and that
/// are declared in \p Within, but not in \p Code.
Lines rebind(const Region &Of, Span Code, Span Within);
/// Stops a build in which the macros that \p Of relies on have other values.
Lines constantsCheck(const Module &File, const Region &Of);
/// Tells the runtime that helpers are about to work for the code at \p At.
Lines located(const Module &File, unsigned At, const Helpers &Used);
/// Tells a check of \p Array, if it is scratch and a region starts with it.
Lines noteScratch(const Module &File, const Region &Of, const Variable &Array,
                  const Helpers &Used);
/// \p Name with a subscript of 0 for each dimension of \p V.
std::string firstElement(const std::string &Name, const Variable &V);
/// looplift_memory::real for the elements of \p V in the kernel \p K.
int realSize(const Variable &V, const Kernel &K);
/// The user's own \p Code, as a statement.
Lines original(StmtRun Code);
/// The same with its own OpenMP directives, for where nothing is mapped.
Lines asWritten(StmtRun Code);
/// The test that no live pointer leads where the dead one does.
std::string isAlone(const DeadOnExit &Each);
/// The address of one element of \p Rows.
std::string addressInRows(const Variable &Rows,
                          llvm::ArrayRef<Expr> Subscripts);
bool isSpared(const Section &Part, const Transfer *Pause);
/// The name by which the directives of a data region know the array of \p Part.
std::string savedName(const Section &Part);
/// A C identifier made from \p Name.
std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name);
/// ` name(head a, b)`, or nothing for an empty list.
std::string clause(llvm::StringRef Opening, llvm::ArrayRef<std::string> Items);
/// One element as an array section: `a[i][j:1]`.
std::string elementText(const std::string &Name,
                        llvm::ArrayRef<Expr> Subscripts);

} // namespace looplift

#endif
