#include "looplift/Support/Process.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

Outcome run(const Process &What) { return llvm::cantFail(runProcess(What)); }

TEST(Process, TellsAnExitFromASignal) {
  EXPECT_EQ(run({"sh", {"-c", "exit 137"}}).Signal, 0);
  Outcome Killed = run({"sh", {"-c", "kill -KILL $$"}});
  EXPECT_EQ(Killed.Signal, 9);
  EXPECT_EQ(Killed.Status, 137);
}

TEST(Process, SetsTheDirectoryAndOverridesTheEnvironment) {
  Process Shell = {
      .Program = "sh",
      .Arguments = {"-c", "test $(pwd -P) = / && test $PATH = /new"},
      .Directory = "/",
      .Environment = {"PATH=/new"}};
  EXPECT_EQ(run(Shell).Status, 0);
}

TEST(Process, FailsIfTheProgramCannotStart) {
  EXPECT_EQ(toString(runProcess({"/no/such/program"}).takeError()),
            "cannot run '/no/such/program': No such file or directory");
}

TEST(Process, AnswersOnlyOnSuccess) {
  EXPECT_EQ(askProgram("sh", {"-c", "echo ' a b '; echo c >&2"}), "a b");
  EXPECT_FALSE(askProgram("sh", {"-c", "echo a; exit 1"}));
  EXPECT_FALSE(askProgram("/no/such/program"));
}

} // namespace
} // namespace looplift
