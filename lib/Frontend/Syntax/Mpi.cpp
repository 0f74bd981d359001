#include "Mpi.h"
#include "Library.h"
#include "OpenMPSyntax.h"
#include "looplift/IR/MpiCalls.h"

namespace looplift {

using llvm::dyn_cast;
using llvm::StringRef;

MpiRole mpiRole(const clang::FunctionDecl &F) {
  StringRef Name = libraryName(F);
  if (!Name.starts_with("MPI_") || F.getDefinition() || !F.isExternC())
    return MpiRole::None;
  if (findMpiCall(Name))
    return MpiRole::Wrapped;
  return Name.starts_with("MPI_Type_") || Name.starts_with("MPI_Cart_") ||
                 isListed(Name.drop_front(4),
                          "Wtime Wtick Barrier Comm_rank Comm_size Get_count "
                          "Probe Iprobe Abort Error_string Pack_size Topo_test "
                          "Cartdim_get")
             ? MpiRole::Plain
             : MpiRole::None;
}

std::optional<unsigned> whereMpiIsDeclared(const ParsedFile &File) {
  const auto Name = File.Context.Idents.find("MPI_Waitall");
  if (Name == File.Context.Idents.end())
    return std::nullopt;
  const auto Found =
      File.Context.getTranslationUnitDecl()->lookup(Name->second);
  if (Found.empty())
    return std::nullopt;
  const unsigned At = File.Tokens.offset(Found.front()->getLocation());
  return At == 0 ? 0 : File.Text.Source.lineAround(At).End;
}

/// Completes "every rank ...", or is empty.
static Remark whatRepeats(const clang::Stmt *S) {
  const auto *Call = dyn_cast<clang::CallExpr>(S);
  const auto *New = dyn_cast<clang::CXXConstructExpr>(S);
  const clang::FunctionDecl *F = Call  ? Call->getDirectCallee()
                                 : New ? New->getConstructor()
                                       : nullptr;
  if (!F || (!isLibraryCode(*F) && (F->getDefinition() || !F->isExternC())))
    return {};
  const auto *Method = dyn_cast<clang::CXXMethodDecl>(F);
  const StringRef Class = Method ? Method->getParent()->getName() : "";
  const StringRef Name = libraryName(*F);
  if (!Method && F->isExternC() &&
      (isListed(Name, "fork posix_spawn posix_spawnp socket") ||
       Name.starts_with("exec")))
    return "calls " + quoteCallee(Name.str());
  if (Class == "random_device" ? New != nullptr
                               : !Method && isListed(Name, "getpid getrandom"))
    return "gets another value here, and they must all compute the same";
  if (isListed(Name, "srand srandom srand48") && Call->getNumArgs() == 1 &&
      anyUnder(Call->getArg(0), llvm::IsaPred<clang::CallExpr>))
    return "must get the same seed here";
  return {};
}

std::vector<Diagnostic> findRepeatedCalls(const ParsedFile &File,
                                          const Usage &Uses) {
  std::map<unsigned, Diagnostic> Found;
  for (const clang::FunctionDecl *In : Uses.Functions)
    descendInto(In->getBody(), [&](const clang::Stmt *S) {
      const unsigned At = File.Tokens.offset(S->getBeginLoc());
      const auto *Ref = dyn_cast<clang::DeclRefExpr>(S);
      const std::string Name = Ref ? Ref->getDecl()->getNameAsString() : "";
      const Remark What = whatRepeats(S);
      // A serial program may have stubs of these names.
      const auto *F =
          Ref ? dyn_cast<clang::FunctionDecl>(Ref->getDecl()) : nullptr;
      if (F && F->isExternC() && isListed(Name, "MPI_Init MPI_Init_thread"))
        Found[At] = {
            Diagnostic::Level::Error, At,
            "the program starts MPI itself; translate it without --mpi"};
      else if (!What.empty())
        Found[At] = {Diagnostic::Level::Warning, At, "every rank " + What};
      return true;
    });
  const auto All = llvm::make_second_range(Found);
  return {All.begin(), All.end()};
}

} // namespace looplift
