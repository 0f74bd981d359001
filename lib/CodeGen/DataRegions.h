// The code that moves data, and the tests that guard it.
#ifndef LOOPLIFT_CODEGEN_DATAREGIONS_H
#define LOOPLIFT_CODEGEN_DATAREGIONS_H

#include "Context.h"

namespace looplift {

// DataRegions.cpp
/// Puts the data region, with its kernels, in place of its statements.
void generateDataRegion(const DataContext &In, Edits &Text);

// DataManager.cpp
/// Wraps host code in what it tells the data manager.
void generateManagerCalls(const RegionContext &In, const DynamicDataPlan &Plan,
                          Edits &Text);
/// The data manager's flag for memory that may hold a \p T.
const char *kindFlag(const ValueType &T);

// Mapping.cpp
/// The mapped part of \p Part, as seen through the pointer \p Name.
ListItem sectionItem(const Section &Part, const std::string &Name);
/// The name by which the directives of a data region know the array of \p Part.
std::string savedName(const Section &Part);
std::string firstIndex(const Section &Part);
/// With \p Pause, these resume and suspend.
Code enterData(const DataContext &In, const Transfer *Pause);
Code exitData(const DataContext &In, const Transfer *Pause);
/// The test that no live pointer leads where the dead one does.
std::string isAlone(const DeadOnExit &Each);
bool takesClaims(const DataRegion &R);

// Transfers.cpp
Code transfers(const DataContext &In, llvm::ArrayRef<Transfer> List);
/// Copies the sections behind \p Whole.
Code updateSections(const DataRegion &R, llvm::ArrayRef<Capture> Whole,
                    bool ToDevice);
/// Copies the element of \p Array, which is named \p Name.
Code updateElement(const DataRegion &R, const std::string &Name,
                   const Variable &Array, llvm::ArrayRef<Expr> Subscripts,
                   bool ToDevice);
/// Goes around the runtime's own copies, which know nothing of twins.
Code exchangeTwins(const DataRegion &R, const KernelLaunch &L);
/// The flags for the twins of an array of \p Type. \p Size may spell the bytes
/// of an element.
std::string twinFlags(WriteBack How, const ValueType &Type,
                      const std::string &Size = {});
std::string twinFlags(const Region &Of, const Section &Part);

// Spans.cpp
/// The name of the run-time description of \p V.
inline std::string span(const Variable &V) {
  return identifier("looplift_span_", V.Name);
}
/// The span of what is known to exist of \p Part.
std::string knownSpan(const Section &Part);
/// The subscripts that \p Span holds at run time.
Interval boundsOf(const std::string &Span);
/// `array, first, length, size`, for the runtime.
std::string spanArguments(const std::string &Span);
Code cover(const std::string &Span, llvm::ArrayRef<Piece> Pieces);
/// Declares the spans, and the lists of them, that \p Users name.
Code spansFor(const DataContext &In, const Code &Users);
/// What the data manager has to know of \p Part, as flags.
std::string needOf(const DataContext &In, const Section &Part);

// Guards.cpp
struct GuardTest {
  std::string Code, Failure;
  /// The user has no reason to hear that it fails.
  bool IsQuiet = false;
};
std::vector<GuardTest> guardTests(const DataContext &In);
/// The call that readies the device, under a data manager.
std::string managerCall(const DataRegion &R);
/// The test that the rows, once they are listed, can be mapped.
std::string rowsTest(const DataContext &In);

// Inspections.cpp
/// What narrows spans to the memory that exists.
struct Narrowing {
  Code Declarations, Statements;
};
Narrowing narrowSpans(const DataRegion &R);

// Rows.cpp
Code declareRows(const DataRegion &R);
Code listRows(const DataRegion &R);
/// Makes the tables that a data manager keeps lead to the device's rows.
Code attachTables(const DataRegion &R);
/// Has an inspection add an element of \p Rows to \p List.
std::string seeRow(const char *List, const Variable &Rows,
                   llvm::ArrayRef<Expr> Subscripts, bool IsWritten);
/// The address of one element of \p Rows.
std::string addressInRows(const Variable &Rows,
                          llvm::ArrayRef<Expr> Subscripts);

// Events.cpp. Without instruments, these add nothing.
/// Tells the runtime that helpers are about to work for the code at \p At.
Code located(const RegionContext &In, unsigned At);
/// These name the memory that helpers are about to move.
Code labelSections(const DataContext &In);
Code labelRows(const DataContext &In);
/// What one launch has to read and write, as an expression.
std::string bytesOf(const DataRegion &R, const KernelLaunch &L,
                    bool CountsPoints = true);
Code kernelEvent(const RegionContext &In, const std::string &Name,
                 const Stmt &Loop, bool Reduces,
                 llvm::function_ref<std::string()> Bytes, const Code &Launch);
/// A declaration, for the start of a block that runs because one of \p Tests
/// has failed, or else for the reason \p Otherwise.
Code fallbackEvent(const DataContext &In, llvm::ArrayRef<GuardTest> Tests,
                   const std::string &Otherwise, const Stmt &At);
/// Tells a check of \p Array, if it is scratch and a region starts with it.
Code noteScratch(const RegionContext &In, const Variable &Array);

} // namespace looplift

#endif
