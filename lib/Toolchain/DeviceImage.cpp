#include "looplift/Toolchain/DeviceImage.h"
#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Toolchain/TargetNames.h"
#include "llvm/Object/ELF.h"
#include "llvm/Object/OffloadBinary.h"

using namespace llvm;

namespace looplift {

Error checkCubin(StringRef Image, const Compiler &With, const Target &Gpu) {
  auto File = object::ELF64LEFile::create(Image);
  if (!File)
    return File.takeError();
  const uint32_t Flags = File->getHeader().e_flags;
  // CUDA 13's header has the architecture one byte higher, which runtimes read
  // since llvm-project pull request 159451.
  constexpr unsigned NewAbi = 8;
  const bool IsNew = File->getHeader().e_ident[ELF::EI_ABIVERSION] >= NewAbi;
  const bool ReadsNew = IsNew && With.Release >= VersionTuple(21, 1, 2);
  const std::string Built =
      "sm_" + std::to_string((ReadsNew ? Flags >> 8 : Flags) & ELF::EF_CUDA_SM);
  if ((ReadsNew || (Flags & ELF::EF_CUDA_64BIT_ADDRESS)) && loadsOn(Built, Gpu))
    return Error::success();
  if (IsNew && !ReadsNew)
    return failure("its images have the ELF header of CUDA 13, which the "
                   "offload runtime of Clang " +
                   With.Release.getAsString() + " refuses");
  return failure("its images are for " + Built + ", and do not load on " +
                 Gpu.Name);
}

Error checkImagesIn(const std::string &Path, const Compiler &With,
                    const Target &Gpu) {
  Expected<std::string> Program = readFile(Path);
  if (!Program)
    return Program.takeError();
  SmallVector<object::OffloadFile> Files;
  if (Error Failure = object::extractOffloadBinaries({*Program, Path}, Files))
    return Failure;
  std::string Why = "it holds no image for " + Gpu.Name;
  for (const object::OffloadFile &File : Files) {
    const object::OffloadBinary &Binary = *File.getBinary();
    // AMD's names may go on with features, as in gfx90a:xnack-.
    if (!loadsOn(Binary.getArch().split(':').first, Gpu))
      continue;
    Error Failure = Gpu.Device == Target::Kind::Nvidia
                        ? checkCubin(Binary.getImage(), With, Gpu)
                        : Error::success();
    if (!Failure)
      return Failure;
    Why = toString(std::move(Failure));
  }
  return failure("the program links, but " + Why);
}

} // namespace looplift
