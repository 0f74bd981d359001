// Writes one residency: its data directives and its kernels.
#ifndef LOOPLIFT_LIB_EMIT_WRITER_H
#define LOOPLIFT_LIB_EMIT_WRITER_H

#include "Editor.h"
#include "Helpers.h"
#include "looplift/Emit/Emit.h"
#include <set>

namespace looplift {

class Writer {
public:
  Writer(const Module &File, const Region &Of, const Residency &R, Editor &Text,
         Helpers &Used)
      : File(File), Of(Of), R(R), Text(Text), Used(Used) {}
  void write();

private:
  // Data.cpp
  void surround(StmtRun Code, Lines Before, Lines After, bool NeedsBraces);
  /// The name of the span variable for \p V, which this call brings about.
  std::string span(const Variable &V);
  std::string allSpans();
  Lines spanDefinitions();
  Lines constantsCheck() const;
  std::string guard();
  /// The mapped part of \p Part, as seen through the pointer \p Name.
  std::string section(const Section &Part, const std::string &Name);
  std::string section(const Section &Part);
  std::string firstIndex(const Section &Part);
  Lines dataDirectives(const char *Directive, const char *Copying,
                       const char *Other,
                       llvm::function_ref<bool(const Section &)> Copies);
  Lines enter(bool Resumes);
  Lines leave(bool Suspends);
  Lines transfers(llvm::ArrayRef<Transfer> List);

  // Kernels.cpp
  void writeKernel(const Launch &L);
  std::string captureClauses(const Launch &L);
  std::string headerText(const Stmt &L, Span Part) const;
  void rewriteHeader(const Stmt &At, const Stmt &As);
  static void keepStartValues(const LoopFacts &Facts, Lines &Before,
                              Lines &After);

  const Module &File;
  const Region &Of;
  const Residency &R;
  Editor &Text;
  Helpers &Used;
  std::set<const Variable *, ById> Spans;
  bool ListsSpans = false;
};

/// A C identifier made from \p Name.
std::string identifier(llvm::StringRef Prefix, llvm::StringRef Name);
/// ` name(head a, b)`, or nothing for an empty list.
std::string clause(llvm::StringRef Opening, llvm::ArrayRef<std::string> Items);
/// One element as an array section: `a[i][j:1]`.
std::string elementText(const std::string &Name,
                        llvm::ArrayRef<Expr> Subscripts);

} // namespace looplift

#endif
