// The code that launches kernels.
#ifndef LOOPLIFT_CODEGEN_KERNELS_H
#define LOOPLIFT_CODEGEN_KERNELS_H

#include "Cursors.h"
#include "DataRegions.h"

namespace looplift {

// DataRegions.cpp
/// Adds the kernels and the transfers that are \p Within to the user's \p Text.
void addLaunches(const DataContext &In, Span Within, bool HasTrials,
                 Edits &Text);
/// The spans and the subobjects that \p Users names.
Code definitionsFor(const DataContext &In, const Code &Users);
/// What goes at the end of a data region, and ahead of a jump out of it.
Code leaveDataRegion(const DataContext &In);
/// Runs the user's \p Loop in the middle of a data region.
Code onHostAgain(const DataContext &In, const Stmt &Loop);

// Kernels.cpp
/// What takes the place of the loop of \p L. Without \p HasTrial, the tuner
/// does not see it.
Code generateKernel(const DataContext &In, const KernelLaunch &L,
                    bool HasTrial);
/// One launch for all of \p Group.
Code generateSharedLaunch(const DataContext &In,
                          llvm::ArrayRef<KernelLaunch> Group);
/// \p L in one shape. With \p Reverses, its iterations run backwards.
Code launch(const DataContext &In, const KernelLaunch &L,
            const KernelShape &Shape, bool Reverses = false);

// Bodies.cpp
/// The headers that some loops get in place of their own.
using Headers = std::map<const Stmt *, std::string>;
/// Edits what is inside the kernel. Returns the declarations that its headers
/// need ahead of the launch.
Code editBody(const DataContext &In, const KernelLaunch &L,
              const KernelShape &Shape, Edits &Text, const Headers &Given = {},
              Respellings Elements = {}, Cursors *Addresses = nullptr);

// Clauses.cpp
/// The kernel's facts, with each of its own objects in place of that object's
/// members.
LoopFacts withWholeObjects(const KernelLaunch &L);
/// Those of the target construct.
Clauses captureClauses(const DataRegion &R, const KernelLaunch &L,
                       const LoopFacts &Facts, bool MapsSums = false);
/// The private and reduction clauses.
Clauses copyClauses(const LoopFacts &Facts);
/// The num_teams and thread_limit clauses.
Clauses launchSizes(const KernelShape &Shape);
Clauses collapse(size_t Loops);
/// Declares the reductions of classes, for which OpenMP has none of its own.
Code declareReductions(const Module &File, const Kernel &K,
                       const LoopFacts &Facts);
/// How a clause names the array that \p V is reduced into.
std::string reducedName(const Variable &V);
/// The type of the tracker of a product.
inline constexpr const char *ScaledType = "looplift_scaled";

// Objects.cpp
/// Edits the kernel's text, and returns the declarations that go at the start
/// of its body.
Code replaceObjects(const Module &File, const KernelLaunch &L, Edits &Text);
/// These go around the launch, for the globals that its called functions read.
Code linkGlobals(const DataRegion &R, const KernelLaunch &L);
Code unlinkGlobals(const KernelLaunch &L);

// LoopHeaders.cpp. With IsWide, each declares the counter as a `long`.
/// A header for \p L that names no object. Adds what it needs to \p Before.
std::string newHeader(const Stmt &L, Code &Before, bool IsWide = false);
/// A header for \p L, which counts up by one, over [First, End).
std::string headerBetween(const Stmt &L, const std::string &First,
                          const std::string &End, bool Declares = true,
                          bool IsWide = false);
/// Declares the counter of \p L.
std::string counterAt(const Stmt &L, const std::string &Value,
                      bool IsWide = false);
void replaceHeader(Edits &Text, const Stmt &L, const std::string &Header);
/// Gives the loop \p At the header of \p As, in the form that OpenMP wants.
void moveHeader(const SourceText &Source, Edits &Text, const Stmt &At,
                const Stmt &As);
/// The header of the aligned loop of \p K, and the loop around that over the
/// two parts of \p Row.
std::string alignedHeader(const Kernel &K, bool IsWide);
std::string alignedParts(const Kernel &K, const Interval &Row);

// Algorithms.cpp
/// Makes a loop of the call \p L. Adds what it needs to \p Before.
void editAlgorithm(const Stmt &L, Edits &Text, Code &Before);
/// Lets \p Statement, which runs the loop \p L, stand in an expression.
Code asExpression(const Module &File, const Stmt &L, const Code &Statement);

// BareLaunch.cpp
/// What \p Standard does for `looplift_items` values of `looplift_item`, where
/// the device can give each a thread. It ends in `else`.
Code bareLaunch(const OmpDirective &Standard, const Code &Item);

// LinearizedLaunch.cpp
/// One 32-bit counter runs \p Loops around \p Body. Counters from outside are
/// assigned, so \p Directive has to make them private.
Code linearizedLaunch(llvm::ArrayRef<const Stmt *> Loops,
                      const KernelShape &Shape, const Reuse &Reads,
                      Cursors Addresses, const OmpDirective &Directive,
                      const Code &Body);
/// What makes the body read the values that linearizedLaunch() has loaded.
Respellings useReads(const KernelShape &Shape, const Reuse &Reads,
                     Cursors &Addresses);

// LoopNests.cpp
Code generateLoopNests(const DataContext &In, const KernelLaunch &L,
                       const KernelShape &Shape);

// Ranks.cpp
/// Under --mpi, makes passes of \p Launch and combines the ranks' results.
Code overRanks(const DataContext &In, const KernelLaunch &L,
               const LoopFacts &Facts, const Code &Launch);
/// A bound, a view's pointer or a stride that each pass declares.
struct PassLocal {
  std::string Type, Name, Value;
};
/// Without \p InScope, they are copies for a function that lacks the user's
/// names.
std::vector<PassLocal> passLocals(const DataRegion &R, bool InScope = true);
/// Whether a pass has a local of the name of \p C, with a device's address.
bool leadsToBlock(const DataRegion &R, const Capture &C);
Clauses viewClauses(const DataRegion &R, const KernelLaunch &L);
/// Adds the accesses that go through views, and are not yet in \p Into.
void useViews(const DataRegion &R, const Stmt &Within, Respellings &Into);
/// Tells the runtime of a launch of \p K, and declares `looplift_now`. \p Loops
/// has the least counter, the count and the stride of each. \p Tiles follows
/// the views, if it asks for those.
Code announceLaunch(const DataContext &In, const Kernel &K,
                    llvm::ArrayRef<Expr> Loops, llvm::ArrayRef<BlockView> All,
                    const std::string &How, const Code &Tiles = {});
/// The locals of a pass. Pointers of the user's names hide the host's arrays.
Code declarePass(const DataRegion &R, const KernelLaunch &L);

// Tiles.cpp
struct Tile {
  /// Of the loops that it cuts.
  std::map<const Stmt *, Interval> Bounds = {};
  /// As in TiledStatement.
  bool IsWide = false, Interleaves = false;
  bool Aligns = true;
};
KernelShape shapeInTile(const Kernel &K);
/// Like editBody(), for one thread's share of the nest.
Code editForTile(const DataContext &In, const KernelLaunch &L, const Tile &Cut,
                 Edits &Text);

// Chains.cpp
/// Whether the launches of a data region get code for a chain.
bool isQueued(const DataContext &In);
/// The test that has the data manager decide.
std::string queueTest(const DataRegion &R);
Code queueLaunches(const DataContext &In);
/// What they wait for if they are not queued.
Code awaitResults(const DataRegion &R);
/// In C, adds the functions that run their tiles.
void outlineLaunches(const DataContext &In, Edits &Text);

// TimeTiles.cpp
/// The hole() in it is the loop that takes one step at a time.
Code generateTimeTiles(const DataContext &In, const TiledTimeLoop &B);

// TiledPasses.cpp
/// Puts passes of overlapped tiles ahead of the loop, which then takes the
/// steps that are left.
void generateTiledPasses(const DataContext &In, const TiledTimeLoop &B,
                         Edits &Text);

// SplitTiles.cpp
/// Under --mpi, puts such passes ahead of the loop, which then skips their
/// steps. \p Guard is that of the data region.
void generateSplitTiles(const DataContext &In, const std::string &Guard,
                        Edits &Text);

// Operands.cpp
/// A variable or a section that a launch uses, and that others can see.
struct Operand {
  const Variable *Of = nullptr;
  /// How the host spells it, and the arguments `array, first, length, size`.
  std::string Name, Where;
  bool IsMapped = false;
  SectionUse Use;
};
struct Operands {
  std::vector<Operand> List;
  /// These move results between the user's variables and those in List.
  Code Declarations, In, Out;
};
Operands operandsOf(const DataContext &In, const KernelLaunch &L);
/// looplift_memory::real for the elements of \p V in the kernel \p K.
int realSize(const Variable &V, const Kernel &K);

// VariantSets.cpp
/// One more branch for the `if` that \p Branches are.
void addBranch(Code &Branches, const std::string &Test, const Code &Body);
/// \p L in the shape that suits its size.
Code launchBySize(const DataContext &In, const KernelLaunch &L);
/// The same, or else the variant that the runtime asks for.
Code generateTrial(const DataContext &In, const KernelLaunch &L);
/// Tells the runtime what to save, restore and compare.
Code listOperands(const DataContext &In, const KernelLaunch &L,
                  llvm::ArrayRef<Operand> List);
/// Takes as many turns at \p Turn as the runtime asks for.
Code trialLoop(const Kernel &K, const std::string &Lengths, const Code &Memory,
               const Code &Turn);

// Checks.cpp
/// The kernel beside its serial loop.
Code generateCheck(const DataContext &In, const KernelLaunch &L);
/// The declarations of what checks need to know of each section.
Code sectionLayouts(const DataContext &In);

} // namespace looplift

#endif
