// What all generators share. Each is a function from a part of the plan to
// code. None notes what its code needs: the scope around it declares the locals
// that it names, and the file gets the helpers that it calls.
#ifndef LOOPLIFT_CODEGEN_CONTEXT_H
#define LOOPLIFT_CODEGEN_CONTEXT_H

#include "Edits.h"
#include "looplift/CodeGen/CodeGen.h"

namespace looplift {

struct RegionContext {
  const Module &File;
  const Region &Of;
  /// What has been changed in the file so far.
  const Edits &Base;
  Probes Probing = Probes::None;

  bool instruments() const { return Probing >= Probes::Events; }
  bool checks() const { return Probing == Probes::Checks; }
};

struct DataContext : RegionContext {
  const DataRegion &R;
};

// Spelling.cpp
/// A C identifier made from \p Name.
std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name);
/// A value of type `long` that the translation has defined.
inline Expr local(const std::string &Name) { return Expr::opaque(Name, {}); }
/// \p Text as a string literal, whatever bytes it holds.
std::string literal(llvm::StringRef Text);
/// The arguments `file, line` for the offset \p At.
std::string siteText(const Module &File, unsigned At);
/// The name of \p V without its scope.
std::string localName(const Variable &V);
/// \p Name with a subscript of 0 for each dimension of \p V.
std::string firstElement(const std::string &Name, const Variable &V);
/// `Name[first:length]`, with the inner dimensions of \p Array in full.
ListItem sectionItem(const std::string &Name, const Variable &Array,
                     const Interval &Bounds, ExprPrinter Print = toC);
/// One element as an array section: `a[i:1][j:1]`.
ListItem elementItem(const std::string &Name, const Variable &Array,
                     llvm::ArrayRef<Expr> Subscripts);
/// The element of \p A, with a value in place of each of some counters.
std::string
elementAt(const Access &A,
          llvm::ArrayRef<std::pair<const Stmt *, Expr>> Counters = {});
/// Other text for parts of the expansions of macros, by where each part starts.
using MacroEdits =
    std::map<const Expansion *,
             std::map<unsigned, std::pair<unsigned, std::string>>>;
void writeOut(Edits &Text, const MacroEdits &InMacros);
using Respellings = std::vector<std::pair<const Access *, std::string>>;
/// Whether \p A has text in \p Elements. An update reads and writes one text.
bool hasText(const Respellings &Elements, const Access &A);
/// Puts other text in place of elements, and writes out the macros that spell
/// them.
void respell(Edits &Text, const Respellings &Elements);
/// For code that copies statements, or leaves some of their uses out.
Code quietly(const Code &Body);
/// The user's own \p Run, as a statement.
Code original(StmtRun Run, const Edits &Text = {});
/// The same with its own OpenMP directives, for where nothing is mapped.
Code asWritten(const Module &File, StmtRun Run);
/// Stops a build in which the macros that the region relies on have other
/// values.
Code constantsCheck(const RegionContext &In);
/// \p Body, which calls OpenMP, such that `errno` stays as it is.
Code keepingErrno(const RegionContext &In, const Code &Body);

// Subobjects.cpp
/// Definitions of the subobjects that \p Users name.
Code subobjectsFor(const RegionContext &In, const Code &Users);
Code withSubobjects(const RegionContext &In, const Code &Body);
/// The same, but for those that the data region defines once at its top. The
/// ones that \p Assigner assigns are not constant.
Code changingSubobjectsFor(const DataContext &In, const Code &Users,
                           const Kernel *Assigner = nullptr);
Code withChangingSubobjects(const DataContext &In, const Code &Body);

} // namespace looplift

#endif
