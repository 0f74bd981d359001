// Preloaded into GCC, this makes its preprocessor read translations in place of
// the user's files. The folder $LOOPLIFT_REPLACEMENTS holds each text under the
// name DEVICE-INODE of its original; lib/Driver/Substitution.cpp fills it.
//
// GCC quotes source lines in its messages through fopen, which does not come
// here, so they show what the user wrote.

// Either macro would make <fcntl.h> define or rename the functions below.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool isPreprocessor(void) {
  return strcmp(program_invocation_short_name, "cc1") == 0 ||
         strcmp(program_invocation_short_name, "cc1plus") == 0;
}

/// Matches both NAME.gch and the files in a folder of that name.
static bool isPrecompiledHeader(const char *Path) {
  const char *Dot = strrchr(Path, '.');
  return (Dot && strcmp(Dot, ".gch") == 0) || strstr(Path, ".gch/");
}

static int openFile(const char *Path, int Flags, va_list Rest) {
  bool Creates = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  mode_t Mode = Creates ? va_arg(Rest, mode_t) : 0;
  const char *Folder = getenv("LOOPLIFT_REPLACEMENTS");
  if (!Folder || (Flags & O_ACCMODE) != O_RDONLY || !isPreprocessor())
    return openat(AT_FDCWD, Path, Flags, Mode);

  // It would hold the untranslated text. GCC reads the header instead.
  if (isPrecompiledHeader(Path)) {
    errno = ENOENT;
    return -1;
  }
  struct stat Original;
  char Copy[PATH_MAX];
  if (stat(Path, &Original) == 0 &&
      snprintf(Copy, sizeof Copy, "%s/%ju-%ju", Folder,
               (uintmax_t)Original.st_dev,
               (uintmax_t)Original.st_ino) < (int)sizeof Copy &&
      access(Copy, F_OK) == 0)
    Path = Copy;
  return openat(AT_FDCWD, Path, Flags, Mode);
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
int open(const char *Path, int Flags, ...) {
  va_list Rest;
  va_start(Rest, Flags);
  int Descriptor = openFile(Path, Flags, Rest);
  va_end(Rest);
  return Descriptor;
}

int open64(const char *Path, int Flags, ...) {
  va_list Rest;
  va_start(Rest, Flags);
  int Descriptor = openFile(Path, Flags | O_LARGEFILE, Rest);
  va_end(Rest);
  return Descriptor;
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
