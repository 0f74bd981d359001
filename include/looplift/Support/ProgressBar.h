// A progress bar on standard error, if that is a terminal.
#ifndef LOOPLIFT_SUPPORT_PROGRESSBAR_H
#define LOOPLIFT_SUPPORT_PROGRESSBAR_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace looplift {

/// Holds one line while it lives, and leaves nothing behind.
class ProgressBar {
public:
  /// With a \p Total of zero there is only the label.
  ProgressBar(llvm::StringRef Label, size_t Total);
  ~ProgressBar();
  ProgressBar(const ProgressBar &) = delete;
  ProgressBar &operator=(const ProgressBar &) = delete;

  void advance();

private:
  void draw() const;

  std::string Label;
  size_t Total, Done = 0;
  bool IsShown;
};

} // namespace looplift

#endif
