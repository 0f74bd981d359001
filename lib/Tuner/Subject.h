// The user's program: how it is built with variants in, and how it is started.
#ifndef LOOPLIFT_LIB_TUNER_SUBJECT_H
#define LOOPLIFT_LIB_TUNER_SUBJECT_H

#include "looplift/Commands/Commands.h"
#include "looplift/Commands/Preparation.h"
#include "looplift/Project/TunedBuild.h"

namespace looplift {

struct Built {
  bool Succeeded = false;
  /// Lacks only the problem's arguments.
  Process Start = {};
  /// All that the compilers printed.
  std::string Log = {};
  double Seconds = 0;
};

class Subject {
public:
  virtual ~Subject() = default;

  /// A program for each of \p Wanted. One that does not compile is no error.
  virtual llvm::Expected<std::vector<Built>>
  build(llvm::ArrayRef<VariantIds> Wanted) = 0;
  /// How many programs it builds at once; 0 if each build replaces the last.
  virtual unsigned parallelBuilds() const = 0;
  /// The sources that hold kernels.
  virtual std::vector<BuiltSource> sources() const = 0;
  /// Completes "no kernel that can be tuned was launched; ".
  virtual std::string adviceIfSilent() const = 0;
  /// Leaves no variants behind in the user's build.
  virtual llvm::Error finish() { return llvm::Error::success(); }
};

/// Each works in \p Folder, which is private and temporary.
std::unique_ptr<Subject> subjectOfFiles(PreparedProgram Program, unsigned Jobs,
                                        const std::string &Folder);
std::unique_ptr<Subject> subjectOfCommands(const TuneRequest &Asked,
                                           const std::string &Folder);

} // namespace looplift

#endif
