// Keeps a program from changing the user's files.
#ifndef LOOPLIFT_SUPPORT_OVERLAY_H
#define LOOPLIFT_SUPPORT_OVERLAY_H

#include "looplift/Support/Process.h"
#include <map>

namespace looplift {

/// Holds what one run of a program writes, until it is destroyed. The program
/// reads the user's files, and its own changes to them.
class Overlay {
public:
  /// Puts \p Program under a new overlay in \p Folder. That is looplift's
  /// temporary folder, whose own files are written in place.
  static llvm::Expected<std::unique_ptr<Overlay>>
  cover(Process &Program, const std::string &Folder);
  explicit Overlay(std::string Path) : Path(std::move(Path)) {}
  Overlay(const Overlay &) = delete;
  Overlay &operator=(const Overlay &) = delete;
  ~Overlay();

  /// The file that holds each one that was written, by the path that it would
  /// have had.
  std::map<std::string, std::string> written() const;

private:
  std::string Path;
};

} // namespace looplift

#endif
