#include "looplift/Report/Survey.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace looplift {

/// Whether a quotation after \p Before is of the language, not of the program.
static bool quotesLanguage(StringRef Before) {
  return any_of(ArrayRef<StringRef>{"is a ", "contains a ", "computes in ",
                                    "the form ", "start with ", "marked ",
                                    "is not "},
                [&](StringRef Lead) { return Before.ends_with(Lead); });
}

std::string blockerKind(StringRef Reason) {
  std::string Kind;
  while (!Reason.empty()) {
    const size_t End = Reason.find('\'', 1);
    // An apostrophe follows a letter.
    if (Reason.front() != '\'' || End == StringRef::npos ||
        (!Kind.empty() && isAlnum(Kind.back()))) {
      Kind += Reason.front();
      Reason = Reason.drop_front();
      continue;
    }
    const StringRef Quoted = Reason.take_front(End + 1), Before = Kind;
    if (Before.ends_with("calls ") ||
        Before.ends_with("calls the virtual function "))
      return ("it calls " + Quoted).str();
    Kind += quotesLanguage(Before) ? Quoted : "'...'";
    Reason = Reason.drop_front(Quoted.size());
  }
  return Kind;
}

} // namespace looplift
