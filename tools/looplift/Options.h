// The commands and their options: one table each, for parsing and for help.
#ifndef LOOPLIFT_TOOLS_OPTIONS_H
#define LOOPLIFT_TOOLS_OPTIONS_H

#include "looplift/Commands/Commands.h"
#include <cstdint>

namespace looplift {

/// What a command takes besides its options.
enum class Operands : std::uint8_t {
  None,
  /// Compiler flags after "--", which also go with OneFile and Files.
  Flags,
  /// Or, for a patch or an edit in place, FilesOrBuild.
  OneFile,
  Files,
  /// Without files, every source of the build that -p names.
  FilesOrBuild,
  OptionalFiles,
  /// Another program and its arguments. looplift's options end where it starts.
  CommandLine
};

struct Command {
  /// Empty for translation, which needs no word.
  llvm::StringRef Name;
  /// This command's bit in Option::Commands.
  unsigned Bit;
  Operands Takes;
  llvm::StringRef Synopsis, Summary, Details;
  llvm::Expected<int> (*Run)(const Invocation &);
};

/// One name may have a row for each of several commands, which differ in help.
struct Option {
  llvm::StringRef Name;
  /// What help calls the value; empty if the option takes none.
  llvm::StringRef ValueName;
  unsigned Commands;
  llvm::StringRef Help;
  /// Stores the value, or says what is wrong with it.
  llvm::Error (*Apply)(Invocation &, llvm::StringRef Value);
};

/// Translation comes first.
llvm::ArrayRef<Command> commands();
llvm::ArrayRef<Option> options();

/// "; did you mean 'X'?" for the nearest of \p Known, or empty if none is near.
std::string suggestion(llvm::StringRef Given,
                       llvm::ArrayRef<llvm::StringRef> Known);

} // namespace looplift

#endif
