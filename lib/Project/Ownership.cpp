#include "looplift/Project/Ownership.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Lines.h"
#include "looplift/Support/Paths.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using llvm::sys::path::parent_path;

namespace looplift {
namespace {

/// Empty unless CMake made \p Build.
std::string cmakeSourceFolder(const std::string &Build) {
  if (Build.empty())
    return {};
  const std::string Cache = textOrEmpty(Build + "/CMakeCache.txt");
  for (StringRef Line : sourceLines(Cache))
    if (Line.consume_front("CMAKE_HOME_DIRECTORY:INTERNAL="))
      return realPath(Line);
  return {};
}

/// The first of \p Likely that holds one of \p Sources, as a whole work tree.
std::string rootOf(ArrayRef<std::string> Sources,
                   ArrayRef<std::string> Likely) {
  for (const std::string &Folder : Likely)
    for (const std::string &Source : Sources) {
      if (!isWithin(Source, Folder))
        continue;
      std::string Tree = workTreeOf(Folder);
      // A download with a submodule in it is no work tree itself.
      if (Tree.empty() && all_of(Sources, [&](StringRef Other) {
            return isWithin(Other, workTreeOf(Source));
          }))
        Tree = workTreeOf(Source);
      return Tree.empty() ? Folder : Tree;
    }
  const StringRef Folder = parent_path(Sources.front());
  const std::string Tree = workTreeOf(Folder);
  return Tree.empty() ? Folder.str() : Tree;
}

} // namespace

Ownership::Ownership(ArrayRef<SourceJob> Sources, const std::string &Database) {
  std::vector<std::string> Paths;
  for (const SourceJob &Job : Sources)
    Paths.push_back(realPath(pathOf(Job)));
  const std::string Build =
      Database.empty() ? "" : parent_path(realPath(Database)).str();
  const std::string Home = cmakeSourceFolder(Build);
  const size_t InBuild =
      count_if(Paths, [&](StringRef Path) { return isWithin(Path, Build); });
  const bool IsInSource =
      Home.empty() ? 2 * InBuild > Paths.size() : isWithin(Home, Build);
  Generated = IsInSource ? Build + "/_deps" : Build;

  auto IsGenerated = [&](StringRef Path) { return isWithin(Path, Generated); };
  if (!all_of(Paths, IsGenerated))
    llvm::erase_if(Paths, IsGenerated);
  Root = rootOf(Paths, {Home, realPath("."),
                        IsInSource ? Build : parent_path(Build).str()});
  if (isWithin(Root, Generated))
    Generated = Build + "/_deps";
}

std::string Ownership::whyForeign(StringRef Path) const {
  if (isWithin(Path, Generated))
    return "it is in the build folder";
  if (!isWithin(Path, Root))
    return "it is outside the project, '" + Root + "'";
  if (const std::string Tree = workTreeOf(Path);
      Tree != Root && isWithin(Tree, Root))
    return "it is in another Git repository, '" + Tree + "'";
  return {};
}

} // namespace looplift
