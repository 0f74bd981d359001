// Chooses the regions of code that has no pragmas of ours.
#ifndef LOOPLIFT_LIB_FRONTEND_INFER_INFERENCE_H
#define LOOPLIFT_LIB_FRONTEND_INFER_INFERENCE_H

#include "Facts/CallGraph.h"
#include "Facts/Sites.h"
#include "Syntax/Usage.h"

namespace looplift {

/// A file of the project, with the regions that the user has marked in it.
struct WrittenFile {
  const ParsedFile &File;
  const Sites &Written;
};

/// One source file with its headers.
struct WrittenUnit {
  TokenLogs &Tokens;
  CallGraph &Calls;
  const Usage &Uses;
  llvm::function_ref<WrittenFile(const TokenLog &)> FileOf;
  const CrossTUInfo &Others;
  AutoOffload Adopts;
  const InferenceFeedback &Learnt;
};

/// A pragma for each outermost loop that may gain, in the order of the source.
/// Planning decides which of them do.
std::vector<Pragma> inferRegions(const WrittenUnit &Unit);

/// Fills in what it takes to infer regions across files.
void summarizeInference(const WrittenUnit &Unit, FileCalls &Into);

/// A directive with which the program keeps data on a device, or null. A kernel
/// of ours could not tell which copy of an array is the right one.
const clang::Stmt *findOwnMapping(const Usage &Uses);

} // namespace looplift

#endif
