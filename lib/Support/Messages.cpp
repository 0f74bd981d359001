#include "looplift/Support/Messages.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace looplift {

Error failure(const Twine &Message) {
  return createStringError(inconvertibleErrorCode(), Message);
}

Error reportedFailure() { return failure(""); }

void reportError(Error Failure) {
  handleAllErrors(std::move(Failure), [](const ErrorInfoBase &Each) {
    if (!Each.message().empty())
      WithColor::error(errs(), "looplift") << Each.message() << '\n';
  });
}

void reportWarning(const Twine &Message) {
  WithColor::warning(errs(), "looplift") << Message << '\n';
}

void reportNote(const Twine &Message) {
  WithColor::note(errs(), "looplift") << Message << '\n';
}

} // namespace looplift
