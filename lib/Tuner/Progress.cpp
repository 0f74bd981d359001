#include "Progress.h"
#include "looplift/Runtime/Measurer.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>
#include <sys/ioctl.h>
#include <unistd.h>
#include <utility>

namespace looplift {

using tuning::now;

static size_t terminalWidth() {
  winsize Size = {};
  return ioctl(STDERR_FILENO, TIOCGWINSZ, &Size) == 0 && Size.ws_col > 0
             ? Size.ws_col
             : 80;
}

Progress::Progress(double Deadline)
    : IsTerminal(llvm::errs().is_displayed()), Start(now()),
      Deadline(Deadline) {}

void Progress::begin(std::string What) {
  Doing = std::move(What);
  show(/*IsNews=*/true);
}

void Progress::expect(size_t Count) {
  Expected = Done + Count;
  if (Done == 0)
    CountingSince = now();
}

void Progress::countOne() {
  ++Done;
  show(/*IsNews=*/false);
}

void Progress::clear() {
  if (std::exchange(IsDrawn, false))
    llvm::errs() << "\r\x1b[K";
}

std::optional<double> Progress::secondsLeft() const {
  constexpr size_t EnoughForARate = 3;
  double Left = Deadline - now();
  if (Done >= EnoughForARate)
    Left = std::min(Left,
                    (now() - CountingSince) / static_cast<double>(Done) *
                        static_cast<double>(std::max(Expected, Done) - Done));
  return std::isfinite(Left) ? std::optional(std::max(Left, 0.0))
                             : std::nullopt;
}

void Progress::show(bool IsNews) {
  constexpr size_t Width = 20;
  if (!IsNews && now() < LastShown + (IsTerminal ? 0.1 : 10))
    return;
  LastShown = now();
  const std::optional<double> Left = secondsLeft();
  const double Share =
      Left ? (now() - Start) / (now() - Start + *Left + 1e-9) : 0;
  const auto Filled = static_cast<size_t>(Share * Width);
  std::string Line = llvm::formatv(
      "[{0}{1}] {2}{3}{4}", std::string(Filled, '#'),
      std::string(Width - Filled, '.'),
      Left ? llvm::formatv("{0:f0} s left: ", std::ceil(*Left)).str() : "",
      Doing, Done > 0 ? llvm::formatv(" ({0} measured)", Done).str() : "");
  clear();
  llvm::errs() << (IsTerminal ? Line.substr(0, terminalWidth() - 1)
                              : Line + "\n");
  IsDrawn = IsTerminal;
}

} // namespace looplift
