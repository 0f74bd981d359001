// What becomes of each loop of a project, and what holds loops back.
#ifndef LOOPLIFT_REPORT_SURVEY_H
#define LOOPLIFT_REPORT_SURVEY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/JSON.h"
#include <cstdint>
#include <string>
#include <vector>

namespace looplift {

/// What explaining one source gave.
struct SourceReport {
  /// As in its SourceJob.
  std::string Path, Directory;
  /// Translation::ExplanationJSON; null after an error.
  llvm::json::Value Explanation = nullptr;
  /// Set after an error.
  std::string Diagnostics = {};
};

/// A loop that several sources or instantiations share has the first of their
/// fates, in this order.
enum class Fate : std::uint8_t { Race, Offloaded, Launches, Blocked, ByChoice };

struct FateWords {
  Fate Is;
  /// For programs, and for people.
  llvm::StringRef Key, Label;
};
/// In the order in which reports list them.
llvm::ArrayRef<FateWords> fates();
const FateWords &wordsFor(Fate Is);

struct SurveyedNote {
  /// Both count from 1, and columns are bytes.
  unsigned Line = 0, Column = 0;
  std::string Message;
};

struct SurveyedLoop {
  /// Absolute, with symbolic links resolved.
  std::string Path;
  unsigned Line = 0, Column = 0;
  /// Such as "loop i".
  std::string Name;
  Fate Is = Fate::Blocked;
  /// It is the outermost loop of a kernel.
  bool IsKernel = false;
  /// Such as "stays on the host", and why, if there is a reason.
  std::string Verdict, Reason;
  /// As Remark::kind() gives it.
  std::string ReasonKind;
  std::vector<SurveyedNote> Notes;

  std::string verdictWithReason() const;
};

struct Blocker {
  std::string Kind;
  /// Indices into Survey::Loops.
  std::vector<size_t> Loops;
};

struct FailedSource {
  std::string Path;
  /// The first error, with its place if it has one.
  std::string Message;
};

struct Survey {
  size_t Sources = 0;
  /// Each once, in the order of their files and places.
  std::vector<SurveyedLoop> Loops;
  /// Those that hold back the most loops come first.
  std::vector<Blocker> Blockers;
  std::vector<FailedSource> Failures;

  size_t count(Fate Is) const;
};

Survey surveyOf(llvm::ArrayRef<SourceReport> Reports);

} // namespace looplift

#endif
