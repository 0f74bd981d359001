#include "looplift/Support/Files.h"
#include "looplift/Support/Messages.h"
#include "looplift/Support/TemporaryFolder.h"
#include "gtest/gtest.h"
#include <filesystem>
#include <sys/stat.h>

namespace looplift {
namespace {

namespace fs = std::filesystem;
using llvm::cantFail;

void inFolder(llvm::function_ref<void(const fs::path &)> Body) {
  cantFail(withTemporaryFolder([&](const std::string &Folder) -> llvm::Error {
    Body(Folder);
    return llvm::Error::success();
  }));
}

TEST(Files, ANewFileObeysTheUmask) {
  inFolder([](const fs::path &Folder) {
    mode_t Old = umask(027);
    cantFail(writeFile(Folder / "100%.c", "text"));
    umask(Old);
    EXPECT_EQ(cantFail(readFile(Folder / "100%.c")), "text");
    EXPECT_EQ(fs::status(Folder / "100%.c").permissions(), fs::perms(0640));
  });
}

TEST(Files, ReplacesAFileRatherThanRewritingIt) {
  inFolder([](const fs::path &Folder) {
    cantFail(writeFile(Folder / "a", "old"));
    fs::create_hard_link(Folder / "a", Folder / "before");
    cantFail(writeFile(Folder / "a", "new"));
    EXPECT_EQ(cantFail(readFile(Folder / "a")), "new");
    EXPECT_EQ(cantFail(readFile(Folder / "before")), "old");
  });
}

TEST(Files, FollowsLinksToAFileThatIsNotThereYet) {
  inFolder([](const fs::path &Folder) {
    fs::create_symlink("second", Folder / "first");
    fs::create_symlink("file", Folder / "second");
    cantFail(writeFile(Folder / "first", "text"));
    EXPECT_EQ(cantFail(readFile(Folder / "file")), "text");
  });
}

TEST(Files, RejectsACycleOfLinks) {
  inFolder([](const fs::path &Folder) {
    fs::create_symlink("loop", Folder / "loop");
    EXPECT_TRUE(errorToBool(writeFile(Folder / "loop", "text")));
  });
}

TEST(TemporaryFolder, IsRemovedAfterAFailure) {
  std::string Used;
  llvm::Error Failure = withTemporaryFolder([&](const std::string &Folder) {
    Used = Folder;
    cantFail(writeFile(Folder + "/file", "text"));
    return failure("gave up");
  });
  EXPECT_EQ(toString(std::move(Failure)), "gave up");
  EXPECT_FALSE(fs::exists(Used));
}

} // namespace
} // namespace looplift
