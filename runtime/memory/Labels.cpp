#include "memory/Labels.h"
#include "core/Process.h"
#include "core/Ranges.h"
#include <array>

namespace looplift::runtime {

/// The text is copied, since the library that it came from may be unloaded.
struct ThreadLabels {
  struct Label {
    std::string Name;
    Range Bytes;
  };
  std::array<Label, 64> Ring;
  size_t Count = 0;
  std::string File;
  int Line = 0;
};

void addLabel(std::string_view Name, const void *Begin, size_t Size) {
  ThreadLabels &Mine = perThread<ThreadLabels>();
  ThreadLabels::Label &New = Mine.Ring[Mine.Count++ % Mine.Ring.size()];
  if (New.Name != Name)
    New.Name = Name;
  New.Bytes = rangeAt(Begin, Size);
}

void setLocation(std::string_view File, int Line) {
  ThreadLabels &Mine = perThread<ThreadLabels>();
  if (Mine.File != File)
    Mine.File = File;
  Mine.Line = Line;
}

Site completeSite(const char *Name, const char *File, int Line,
                  const void *Begin, size_t Size) {
  if (Name && File)
    return {Name, File, Line};
  const ThreadLabels &Mine = perThread<ThreadLabels>();
  Site Where = File ? Site{{}, File, Line} : Site{{}, Mine.File, Mine.Line};
  if (Name)
    Where.Name = Name;
  for (size_t Age = 1; !Where.Name.data() && Age <= Mine.Ring.size(); ++Age) {
    const ThreadLabels::Label &L =
        Mine.Ring[(Mine.Count - Age) % Mine.Ring.size()];
    if (meet(L.Bytes, rangeAt(Begin, Size)))
      Where.Name = L.Name;
  }
  return Where;
}

} // namespace looplift::runtime
