// The steps that several commands share, from options to translations.
#ifndef LOOPLIFT_COMMANDS_PREPARATION_H
#define LOOPLIFT_COMMANDS_PREPARATION_H

#include "looplift/Commands/Commands.h"
#include "looplift/Project/Substitution.h"
#include "looplift/Support/Process.h"
#include "looplift/Toolchain/OffloadFlags.h"

namespace looplift {

/// The compiler \p Name, with the CUDA toolkit that its \p Flags name, or else
/// \p Call.
llvm::Expected<Compiler> compilerFor(const Invocation &Call,
                                     const std::string &Name,
                                     const Words &Flags);
/// The same for the compiler and the flags of \p Call.
llvm::Expected<Compiler> compilerFor(const Invocation &Call);

/// The device to build for: the named one, or the best here if the target is
/// native, portable or not given.
Target deviceFor(const Invocation &Call, const Compiler &With);

/// The setup for \p Device under \p Call's options.
llvm::Expected<OffloadSetup>
setupFor(const Invocation &Call, const Compiler &With, const Target &Device);

/// The options of \p Call, with its tuning database read, for a build on
/// \p Device if there is one.
llvm::Expected<TranslateOptions>
translateOptions(const Invocation &Call, const std::optional<Target> &Device);

/// A translated program that is ready to be built.
struct PreparedProgram {
  Compiler With;
  OffloadSetup Setup;
  Target Device;
  Inputs Files;
  TranslateOptions Options;
  FallbackLines LastLines;
  /// The translation of each of Files.Sources, with its headers.
  std::vector<std::vector<Replacement>> Texts;
  unsigned Kernels = 0;
  std::vector<tuning::KernelInfo> Tunable;
};

/// Picks the compiler and the device, native by default, and translates for
/// them. If it \p Runs, fails unless the device is in this machine.
llvm::Expected<PreparedProgram> prepareProgram(const Invocation &Call,
                                               bool Runs = true);

/// Translates \p Program anew, by its options.
llvm::Error translateProgram(PreparedProgram &Program,
                             llvm::raw_ostream &Diagnostics);

/// Each builds \p Program under \p Folder, and returns the way to start it.
llvm::Expected<Process> buildSerial(const Invocation &Call,
                                    const PreparedProgram &Program,
                                    const std::string &Folder);
llvm::Expected<Process> buildOffloaded(const Invocation &Call,
                                       const PreparedProgram &Program,
                                       const std::string &Folder,
                                       const std::string &Label = "offloaded");

} // namespace looplift

#endif
