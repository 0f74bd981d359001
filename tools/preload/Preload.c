// Preloaded into GCC, this makes its preprocessor read translations in place of
// the user's files. The folder $LOOPLIFT_REPLACEMENTS holds each text under the
// name DEVICE-INODE of its original; lib/Project/Substitution.cpp fills it.
//
// GCC quotes source lines in its messages through fopen, which is left alone,
// so they show what the user wrote. Another compiler, whose programs are not
// known by name, gets $LOOPLIFT_REPLACES_ALL: then every reader sees the
// translations.

// Either macro would make <fcntl.h> define or rename the functions below.
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE

#include <dlfcn.h>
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

static bool replacesAll(void) { return getenv("LOOPLIFT_REPLACES_ALL"); }

static bool isPreprocessor(void) {
  return replacesAll() || strcmp(program_invocation_short_name, "cc1") == 0 ||
         strcmp(program_invocation_short_name, "cc1plus") == 0;
}

/// Matches both NAME.gch and the files in a folder of that name.
static bool isPrecompiledHeader(const char *Path) {
  const char *Dot = strrchr(Path, '.');
  return (Dot && strcmp(Dot, ".gch") == 0) || strstr(Path, ".gch/");
}

/// What to read for \p Path: itself, or its replacement, whose name then is in
/// \p Copy.
static const char *replacement(const char *Path, char Copy[PATH_MAX]) {
  const char *Folder = getenv("LOOPLIFT_REPLACEMENTS");
  struct stat Original;
  return Folder && stat(Path, &Original) == 0 &&
                 snprintf(Copy, PATH_MAX, "%s/%ju-%ju", Folder,
                          (uintmax_t)Original.st_dev,
                          (uintmax_t)Original.st_ino) < PATH_MAX &&
                 access(Copy, F_OK) == 0
             ? Copy
             : Path;
}

static int openFile(const char *Path, int Flags, va_list Rest) {
  bool Creates = (Flags & O_CREAT) || (Flags & O_TMPFILE) == O_TMPFILE;
  mode_t Mode = Creates ? va_arg(Rest, mode_t) : 0;
  if (!getenv("LOOPLIFT_REPLACEMENTS") || (Flags & O_ACCMODE) != O_RDONLY ||
      !isPreprocessor())
    return openat(AT_FDCWD, Path, Flags, Mode);

  // It would hold the untranslated text. GCC reads the header instead.
  if (isPrecompiledHeader(Path)) {
    errno = ENOENT;
    return -1;
  }
  char Copy[PATH_MAX];
  return openat(AT_FDCWD, replacement(Path, Copy), Flags, Mode);
}

static FILE *openStream(const char *Function, const char *Path,
                        const char *Mode) {
  FILE *(*Real)(const char *, const char *) = dlsym(RTLD_NEXT, Function);
  char Copy[PATH_MAX];
  bool Reads = Mode[0] == 'r' && !strchr(Mode, '+');
  return Real(Reads && replacesAll() ? replacement(Path, Copy) : Path, Mode);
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

FILE *fopen(const char *Path, const char *Mode) {
  return openStream("fopen", Path, Mode);
}

FILE *fopen64(const char *Path, const char *Mode) {
  return openStream("fopen64", Path, Mode);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
