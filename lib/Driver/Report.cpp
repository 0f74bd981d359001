#include "looplift/Driver/Report.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace looplift {

Error failure(const Twine &Message) {
  return createStringError(inconvertibleErrorCode(), Message);
}

Error reportedFailure() { return failure(""); }

void reportError(Error Failure) {
  std::string Message = toString(std::move(Failure));
  if (!Message.empty())
    WithColor::error(errs(), "looplift") << Message << '\n';
}

void reportWarning(const Twine &Message) {
  WithColor::warning(errs(), "looplift") << Message << '\n';
}

void reportNote(const Twine &Message) {
  WithColor::note(errs(), "looplift") << Message << '\n';
}

} // namespace looplift
