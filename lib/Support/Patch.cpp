#include "looplift/Support/Patch.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"
#include <vector>

using namespace llvm;

namespace looplift {
namespace {

using Lines = ArrayRef<StringRef>;

/// To Git, a carriage return is part of its line. Each keeps its newline.
std::vector<StringRef> patchLines(StringRef Text) {
  std::vector<StringRef> Result;
  for (; !Text.empty(); Text = Text.drop_front(Result.back().size()))
    Result.push_back(Text.take_front(Text.split('\n').first.size() + 1));
  return Result;
}

/// A point halfway along a shortest edit script, found from both ends as in
/// Myers's linear-space algorithm. The texts differ in their first and in their
/// last lines, and neither is empty.
std::pair<long, long> midpoint(Lines A, Lines B) {
  const long N = A.size(), M = B.size(), Zero = N + M + 1;
  // From each end, the lines of A that are passed on each diagonal, or -1.
  std::vector<long> Reach[2];
  Reach[0] = Reach[1] = std::vector<long>((2 * Zero) + 1, -1);
  for (long Edits = 0;; ++Edits)
    for (const bool Back : {false, true})
      for (long K = -Edits; K <= Edits; K += 2) {
        std::vector<long> &Own = Reach[Back];
        const long Inserted = Own[Zero + K + 1], Deleted = Own[Zero + K - 1];
        long X = Edits == 0 ? 0 : Own[Zero + K];
        if (Inserted >= 0 && Inserted - K <= M)
          X = std::max(X, Inserted);
        if (Deleted >= 0 && Deleted < N)
          X = std::max(X, Deleted + 1);
        if (X < 0)
          continue;
        while (X < N && X - K < M &&
               (Back ? A[N - 1 - X] == B[M - 1 - X + K] : A[X] == B[X - K]))
          ++X;
        Own[Zero + K] = X;
        if (X + Reach[!Back][Zero + N - M - K] >= N)
          return Back ? std::pair(N - X, M - X + K) : std::pair(X, X - K);
      }
}

/// Slices of the old and new lines; the one gives way to the other.
struct Change {
  Lines Removed, Added;
};

void findChanges(Lines A, Lines B, std::vector<Change> &Into) {
  while (!A.empty() && !B.empty() && A.front() == B.front()) {
    A = A.drop_front();
    B = B.drop_front();
  }
  while (!A.empty() && !B.empty() && A.back() == B.back()) {
    A = A.drop_back();
    B = B.drop_back();
  }
  if (!A.empty() && !B.empty()) {
    const auto [X, Y] = midpoint(A, B);
    findChanges(A.take_front(X), B.take_front(Y), Into);
    findChanges(A.drop_front(X), B.drop_front(Y), Into);
  } else if (A.empty() && B.empty()) {
    return;
  } else if (!Into.empty() && Into.back().Removed.end() == A.begin()) {
    Into.back() = {{Into.back().Removed.begin(), A.end()},
                   {Into.back().Added.begin(), B.end()}};
  } else {
    Into.push_back({A, B});
  }
}

void printLines(char Sign, Lines Some, raw_ostream &OS) {
  for (const StringRef Line : Some)
    OS << Sign << Line
       << (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
}

constexpr long Context = 3;

void printHunk(Lines Old, Lines New, ArrayRef<Change> Changes,
               raw_ostream &OS) {
  const Change &First = Changes.front(), &Last = Changes.back();
  const long Before = std::min(Context, First.Removed.begin() - Old.begin());
  const long After = std::min(Context, Old.end() - Last.Removed.end());
  auto PrintRange = [&](Lines All, Lines From, Lines To) {
    const long Count = To.end() - From.begin() + Before + After;
    OS << From.begin() - All.begin() - Before + (Count == 0 ? 0 : 1) << ','
       << Count;
  };
  OS << "@@ -";
  PrintRange(Old, First.Removed, Last.Removed);
  OS << " +";
  PrintRange(New, First.Added, Last.Added);
  OS << " @@\n";
  const StringRef *Next = First.Removed.begin() - Before;
  for (const Change &Each : Changes) {
    printLines(' ', {Next, Each.Removed.begin()}, OS);
    printLines('-', Each.Removed, OS);
    printLines('+', Each.Added, OS);
    Next = Each.Removed.end();
  }
  printLines(' ', {Next, Next + After}, OS);
}

/// Git reads a name with unusual bytes as a string of C.
std::string patchName(StringRef Side, StringRef Path) {
  std::string Name = Side.str();
  raw_string_ostream OS(Name);
  for (const char C : Path)
    if (isPrint(C) && C != '"' && C != '\\')
      OS << C;
    else
      OS << llvm::format("\\%03o", static_cast<unsigned char>(C));
  return StringRef(Name).contains('\\') ? '"' + Name + '"' : Name;
}

} // namespace

std::string patchFor(StringRef Path, StringRef Old, StringRef New) {
  if (Old == New)
    return {};
  const std::vector<StringRef> A = patchLines(Old), B = patchLines(New);
  std::vector<Change> Changes;
  findChanges(A, B, Changes);

  std::string Patch;
  raw_string_ostream OS(Patch);
  const std::string From = patchName("a/", Path), To = patchName("b/", Path);
  const StringRef NameEnd = Path.contains(' ') ? "\t\n" : "\n";
  OS << "diff --git " << From << ' ' << To << "\n--- " << From << NameEnd
     << "+++ " << To << NameEnd;
  for (ArrayRef<Change> Rest = Changes; !Rest.empty();) {
    size_t Count = 1;
    while (Count < Rest.size() &&
           Rest[Count].Removed.begin() - Rest[Count - 1].Removed.end() <=
               2 * Context)
      ++Count;
    printHunk(A, B, Rest.take_front(Count), OS);
    Rest = Rest.drop_front(Count);
  }
  return Patch;
}

} // namespace looplift
