// The forms that a survey is presented in. Paths start at the folder \p Base.
#ifndef LOOPLIFT_REPORT_REPORTS_H
#define LOOPLIFT_REPORT_REPORTS_H

#include "looplift/Report/Survey.h"

namespace looplift {

/// Lists the loops, and ends with the totals and the blockers.
void printSurvey(const Survey &Of, llvm::StringRef Base, llvm::raw_ostream &OS);

llvm::json::Value surveyJSON(const Survey &Of, llvm::StringRef Base);

/// One HTML page that needs no other file. It reads the sources.
std::string surveyPage(const Survey &Of, llvm::StringRef Base);

/// A log in SARIF 2.1.0. It reads the sources, to count their characters.
std::string surveySarif(const Survey &Of, llvm::StringRef Base);

/// "file:line" for \p Loop.
std::string placeOf(const SurveyedLoop &Loop, llvm::StringRef Base);

/// "1 loop", or "2 loops".
std::string counted(size_t Count, llvm::StringRef Noun);

/// \p Bytes with whatever is not UTF-8 replaced.
std::string validUTF8(llvm::StringRef Bytes);

} // namespace looplift

#endif
