#include "core/Process.h"
#include "core/Settings.h"
#include "core/Text.h"
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

namespace looplift::runtime {

void stayLoaded() {
  static const char Here = 0;
  Dl_info Info;
  link_map *Object = nullptr;
  // The program itself has no name here.
  if (dladdr1(&Here, &Info, reinterpret_cast<void **>(&Object),
              RTLD_DL_LINKMAP) &&
      *Object->l_name)
    dlopen(Object->l_name, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

bool writeAll(int Descriptor, std::string_view Bytes) {
  while (!Bytes.empty()) {
    const ssize_t Size = write(Descriptor, Bytes.data(), Bytes.size());
    if (Size < 0 && errno != EINTR)
      return false;
    Bytes.remove_prefix(std::max<ssize_t>(Size, 0));
  }
  return true;
}

// Under --mpi, the stream of standard error is the program's, and silent on
// most ranks.
void warn(std::string_view Message) {
  dprintf(STDERR_FILENO, "looplift: warning: %s\n", printable(Message).c_str());
}

void reportError(std::string_view Message) {
  dprintf(STDERR_FILENO, "looplift: error: %s\n", printable(Message).c_str());
}

void fail(std::string_view Message) {
  reportError(Message);
  std::exit(1);
}

std::optional<unsigned> rankAmongSeveral() {
  // MPI's launchers come first, since they may run inside one task of Slurm's.
  for (const auto &[RankVariable, SizeVariable] :
       {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
        std::pair("PMI_RANK", "PMI_SIZE"),
        std::pair("PMIX_RANK", "SLURM_NTASKS"),
        std::pair("SLURM_PROCID", "SLURM_NTASKS")})
    if (const std::optional<uint64_t> Rank =
            parseNumber(environmentVariable(RankVariable))) {
      if (*Rank == 0 && parseNumber(environmentVariable(SizeVariable)) == 1U)
        return std::nullopt;
      return static_cast<unsigned>(*Rank);
    }
  return std::nullopt;
}

std::string taggedPath(const std::string &Path, const std::string &Tag) {
  const size_t Name = Path.rfind('/') + 1;
  const size_t Dot = Path.rfind('.');
  if (Dot == std::string::npos || Dot <= Name)
    return Path + "." + Tag;
  return Path.substr(0, Dot + 1) + Tag + Path.substr(Dot);
}

std::string outputPath(const std::string &Path) {
  const std::optional<unsigned> Rank = rankAmongSeveral();
  return Rank ? taggedPath(Path, "rank" + std::to_string(*Rank)) : Path;
}

} // namespace looplift::runtime
