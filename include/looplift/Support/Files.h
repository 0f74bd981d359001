// Reading inputs and writing outputs, with errors that name the file.
#ifndef LOOPLIFT_SUPPORT_FILES_H
#define LOOPLIFT_SUPPORT_FILES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include "llvm/Support/Error.h"
#include <optional>
#include <string>

namespace looplift {

/// \p Path from the root. Keeps "..", which may lead back through a link.
std::string absolutePath(llvm::StringRef Path);

/// Where the libraries are that come with this looplift.
std::string libraryFolder();

/// The path of \p Name in looplift's part of the user's cache folder.
std::optional<std::string> cachePath(const llvm::Twine &Name);

/// Fails if \p Path is missing, unreadable or a directory.
llvm::Error checkReadable(const std::string &Path);

llvm::Expected<std::string> readFile(const std::string &Path);
/// Empty if it cannot be read.
std::string textOrEmpty(const std::string &Path);

/// Creates the folder \p Path and those above it, where they are missing.
llvm::Error createFolders(llvm::StringRef Path);

/// Replaces the file \p Path in one step, or leaves it as it was. Follows
/// symbolic links and keeps permissions. Devices, pipes and open descriptors
/// such as /dev/stdout are written in place.
llvm::Error writeFile(const std::string &Path, llvm::StringRef Text);

struct FileEdit {
  std::string Path, Old, New;
};

/// Makes all of \p Edits, or none. Fails if a file no longer holds its old
/// text. Follows symbolic links and keeps permissions.
llvm::Error replaceFiles(llvm::ArrayRef<FileEdit> Edits);

/// Appends one read to \p Text, and returns it; empty at the end of the input.
llvm::StringRef readSome(int Descriptor, std::string &Text);
/// Writes all of \p Bytes to a descriptor. Sets errno if it cannot.
bool writeAll(int Descriptor, llvm::StringRef Bytes);

} // namespace looplift

#endif
