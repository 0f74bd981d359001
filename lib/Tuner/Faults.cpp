#include "Faults.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace looplift {

using tuning::Status;

/// The translation of \p File with the kernel in plain pragmas, which builds
/// without the tuner. Returns its path, or empty.
std::string FaultLog::keepSource(const FixedShape &Shape,
                                 const std::string &File) const {
  for (BuiltSource Each : Source.sources()) {
    Each.Options.Tuning = {.Fixed = Shape};
    Each.Options.LineDirectives = false;
    const std::optional<Translation> Result =
        translate(Each.Job, Each.Options, nulls());
    if (!Result || none_of(Result->Tunable, [&](const tuning::KernelInfo &K) {
          return K.Code == Shape.Code;
        }))
      continue;
    for (const Replacement &Text : replacementsFor(Each.Job, *Result)) {
      if (sys::path::filename(Text.Path) != File)
        continue;
      const std::string Path =
          Folder + "/" +
          utohexstr(xxh3_64bits(Shape.Code + Shape.Use.text()), true, 16)
              .substr(0, 8) +
          "-" + File;
      Error Failure = createFolders(Folder);
      if (!Failure)
        Failure = writeFile(Path, Text.Text);
      if (!Failure)
        return Path;
      reportWarning(toString(std::move(Failure)));
    }
  }
  return {};
}

void FaultLog::report(const tuning::KernelInfo &Kernel, long Processors,
                      const tuning::Config &C, tuning::Result &R) {
  const auto [It, IsNew] =
      Kept.try_emplace({{Kernel.Code, Kernel.variantOf(C).value_or(0)}, R.Is});
  std::string &Path = It->second;
  if (IsNew) {
    Path = keepSource({Kernel.Code, C, Processors}, Kernel.File);
    const char *What = R.Is == Status::Compile   ? "does not compile"
                       : R.Is == Status::Runtime ? "crashes"
                       : R.Is == Status::Timeout
                           ? "hangs"
                           : "differs from the serial loop";
    reportWarning("kernel " + tuning::fieldText(Kernel.Name) + " " + What +
                  " with " + C.text() + ": " + R.Note);
    if (!Path.empty())
      reportNote("its source is kept as '" + Path + "'");
  }
  if (!Path.empty())
    R.Note += " (source: " + Path + ")";
}

} // namespace looplift
