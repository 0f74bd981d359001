// Decides whether two programs printed the same, up to rounding.
#ifndef LOOPLIFT_SUPPORT_OUTPUTCOMPARISON_H
#define LOOPLIFT_SUPPORT_OUTPUTCOMPARISON_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <vector>

namespace looplift {

struct ComparisonRules {
  /// Numbers A and B agree if |A - B| <= Absolute + Relative * max(|A|, |B|).
  /// Two integers must be equal whatever the tolerance.
  double Relative = 1e-6;
  double Absolute = 0;
  /// Also accept a difference of one in the last printed digit, which is what
  /// becomes of any error, however small, that crosses a rounding boundary.
  /// Needs four significant digits, so that 0.5 is not taken for 0.6.
  bool AllowLastDigit = true;
  /// Valid extended regular expressions. A line that matches one is skipped.
  std::vector<std::string> IgnoredLines;
  /// The same for the paths of files that a program writes.
  std::vector<std::string> IgnoredFiles;
};

/// One side of a difference. It points into the text that was compared.
struct OutputPlace {
  /// A number, or a word or part of one; empty at the end of the output.
  llvm::StringRef Value;
  llvm::StringRef Line;
  size_t LineNumber = 0;
};

struct Difference {
  OutputPlace Want, Got;
  /// Set where both are numbers that a wider tolerance would accept.
  std::optional<double> AbsoluteError;
  double RelativeError = 0;
};

struct OutputVerdict {
  std::optional<Difference> First;
  /// The numbers and words that agreed, and those of them that differed within
  /// the rules.
  size_t Compared = 0, Rounded = 0;
};

/// Compares word by word, and numbers by value, also inside a word such as
/// "x=1.5,". White space only separates. All NaNs are equal, as are both zeros.
OutputVerdict compareOutputs(llvm::StringRef Want, llvm::StringRef Got,
                             const ComparisonRules &Rules);

/// The offset of the first byte that differs, other than in a float or a double
/// that agrees within the rules.
std::optional<size_t> compareBinary(llvm::StringRef Want, llvm::StringRef Got,
                                    const ComparisonRules &Rules);

} // namespace looplift

#endif
