// Finds the large static arrays in the program's table of symbols.
#include "core/Process.h"
#include "mpi/Pager.h"
#include <fstream>
#include <link.h>

namespace looplift::mpi {

template <typename T>
static std::vector<T> readAt(std::ifstream &File, size_t Offset, size_t Bytes) {
  std::vector<T> Items(Bytes / sizeof(T));
  File.seekg(static_cast<std::streamoff>(Offset));
  File.read(reinterpret_cast<char *>(Items.data()),
            static_cast<std::streamsize>(Items.size() * sizeof(T)));
  return File ? Items : std::vector<T>();
}

Ranges largeStatics(size_t LeastBytes) {
  const runtime::OwnFiles OfThisRank;
  std::ifstream File("/proc/self/exe", std::ios::binary);
  const auto Header = readAt<ElfW(Ehdr)>(File, 0, sizeof(ElfW(Ehdr)));
  if (Header.empty())
    return {};
  const auto Sections = readAt<ElfW(Shdr)>(
      File, Header[0].e_shoff, Header[0].e_shnum * sizeof(ElfW(Shdr)));
  intptr_t Bias = 0;
  // The program itself comes first.
  dl_iterate_phdr(
      [](dl_phdr_info *Program, size_t, void *Into) {
        *static_cast<intptr_t *>(Into) =
            static_cast<intptr_t>(Program->dlpi_addr);
        return 1;
      },
      &Bias);
  Ranges Found;
  for (const auto &Table : Sections) {
    if (Table.sh_type != SHT_SYMTAB)
      continue;
    for (const auto &Each :
         readAt<ElfW(Sym)>(File, Table.sh_offset, Table.sh_size))
      if (ELF64_ST_TYPE(Each.st_info) == STT_OBJECT &&
          Each.st_size >= LeastBytes && Each.st_shndx < Sections.size() &&
          Sections[Each.st_shndx].sh_type == SHT_NOBITS)
        Found.push_back(Range{0, static_cast<intptr_t>(Each.st_size)} + Bias +
                        static_cast<intptr_t>(Each.st_value));
  }
  return Found;
}

} // namespace looplift::mpi
