#include "looplift/Support/ProgressBar.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace looplift {

constexpr StringRef EraseLine = "\r\033[K";

ProgressBar::ProgressBar(StringRef Label, size_t Total)
    : Label(Label), Total(Total),
      IsShown(errs().is_displayed() && sys::Process::GetEnv("TERM") != "dumb") {
  draw();
}

ProgressBar::~ProgressBar() {
  if (IsShown)
    errs() << EraseLine;
}

void ProgressBar::advance() {
  ++Done;
  draw();
}

void ProgressBar::draw() const {
  constexpr size_t Width = 20;
  if (!IsShown)
    return;
  std::string Line = EraseLine.str() + Label;
  if (Total != 0) {
    const size_t Filled = Width * Done / Total;
    Line += " [" + std::string(Filled, '#') + std::string(Width - Filled, '.') +
            "] " + std::to_string(Done) + "/" + std::to_string(Total);
  }
  errs() << Line;
}

} // namespace looplift
