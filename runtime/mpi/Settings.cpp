#include "mpi/Settings.h"
#include "core/Process.h"
#include "core/Settings.h"
#include "mpi/World.h"
#include <unistd.h>

namespace looplift::mpi {

/// A launcher may not pass the environment to other machines.
static std::string sharedVariable(const char *Name) {
  std::string Text = runtime::environmentVariable(Name);
  size_t Length = Text.size();
  World::get().share(&Length, sizeof Length, "settings");
  Text.resize(Length);
  World::get().share(Text.data(), Length, "settings");
  return Text;
}

static void refuse(const char *Name, const std::string &Text,
                   const std::string &Wanted) {
  World &All = World::get();
  if (All.rank() == 0)
    All.abort(std::string(Name) + " is '" + Text + "', and should be " +
              Wanted);
  All.meet("settings");
}

static uint64_t sharedNumber(const char *Name, uint64_t Default, uint64_t Least,
                             uint64_t Most) {
  const std::string Text = sharedVariable(Name);
  const std::optional<uint64_t> Number = runtime::parseNumber(Text);
  if (!Text.empty() && (!Number || *Number < Least || *Number > Most))
    refuse(Name, Text,
           "a number from " + std::to_string(Least) + " to " +
               std::to_string(Most));
  return Number.value_or(Default);
}

static std::vector<long> sharedGrid() {
  constexpr const char *Name = "LOOPLIFT_MPI_GRID";
  const std::string Text = sharedVariable(Name);
  const uint64_t Ranks = World::get().size();
  std::vector<long> Grid;
  uint64_t Product = 1;
  for (size_t At = 0; !Text.empty() && At <= Text.size();) {
    const size_t End = std::min(Text.find('x', At), Text.size());
    const uint64_t Each =
        runtime::parseNumber(Text.substr(At, End - At)).value_or(0);
    Product = Each > Ranks || Product > Ranks ? 0 : Product * Each;
    Grid.push_back(static_cast<long>(Each));
    At = End + 1;
  }
  if (!Grid.empty() && Product != Ranks)
    refuse(Name, Text,
           "like '4x2', with a product of " + std::to_string(Ranks) +
               ", the number of ranks");
  return Grid;
}

Settings::Settings()
    : Grid(sharedGrid()),
      Depth(static_cast<long>(sharedNumber("LOOPLIFT_MPI_DEPTH", 0, 1, 64))) {
  const size_t Page = sysconf(_SC_PAGESIZE);
  PageBytes = sharedNumber("LOOPLIFT_MPI_PAGE", PageBytes, 0, 1 << 30);
  PageBytes = (PageBytes + Page - 1) / Page * Page;
}

const Settings &settings() { return runtime::perProcess<Settings>(); }

} // namespace looplift::mpi
