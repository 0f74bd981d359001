// Turns the command line into a command and its options.
#ifndef LOOPLIFT_TOOLS_ARGUMENTS_H
#define LOOPLIFT_TOOLS_ARGUMENTS_H

#include "Options.h"

namespace looplift {

struct Request {
  const Command *What = &commands().front();
  Invocation Call;
  bool Help = false;
  bool Version = false;
};

/// \p Arguments leaves out the program's name. Every error is one of usage.
llvm::Expected<Request> parseArguments(llvm::ArrayRef<std::string> Arguments);

} // namespace looplift

#endif
