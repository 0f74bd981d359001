#include "looplift/Toolchain/CompilerCommand.h"
#include "looplift/Support/TemporaryFolder.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

using Goal = CompilerCommand::Goal;

Words words(llvm::StringRef Text) { return llvm::cantFail(splitWords(Text)); }

CompilerCommand parsed(llvm::StringRef Text) {
  return parseCompilerCommand(words(Text));
}

/// Each source as "path:language".
Words sources(llvm::StringRef Text) {
  Words Result;
  for (const CompilerArgument &Each : parsed(Text).Arguments)
    if (Each.Role == CompilerArgument::Kind::Source)
      Result.push_back(Each.Path + ":" + Each.Language);
  return Result;
}

TEST(CompilerCommand, TellsWhatItIsFor) {
  for (const char *Line : {"cc a.c", "cc a.o -shared", "cc -lmain", "cc a.s"})
    EXPECT_EQ(parsed(Line).Does, Goal::Link) << Line;
  for (const char *Line : {"cc -c a.c", "cc -S -MD a.c", "cc a.h", "cc -r a.o",
                           "cc -fsyntax-only a.c"})
    EXPECT_EQ(parsed(Line).Does, Goal::Compile) << Line;
  for (const char *Line :
       {"cc", "cc -v", "cc -E a.c", "cc -c -MM a.c", "cc -### a.c", "cc a.c -o",
        "cc a.o -print-search-dirs", "clang -cc1 a.c", "cc a.c @absent"})
    EXPECT_EQ(parsed(Line).Does, Goal::Other) << Line;
}

TEST(CompilerCommand, FindsSourcesAndTheirLanguages) {
  EXPECT_EQ(sources("gcc a.c b.C c.f90 d.o e.ii"), words("a.c:c b.C:c++"));
  EXPECT_EQ(sources("g++-12 a.c"), words("a.c:c++"));
  EXPECT_EQ(sources("gcc -x c++ a.c - -xassembler b.c -xnone c.c"),
            words("a.c:c++ -:c++ c.c:c"));
  EXPECT_EQ(sources("gcc -include x.c -o y.c -dumpbase z.c -MT w.c a.c"),
            words("a.c:c"));
  EXPECT_EQ(sources("clang -c -- a.c"), words("a.c:c"));
}

TEST(CompilerCommand, FindsTheCompilerBehindLaunchers) {
  CompilerCommand Command = parsed("env A=1 ccache /opt/arm-linux-g++ -c a.c");
  EXPECT_EQ(Command.Wrappers, words("env A=1"));
  EXPECT_EQ(Command.Program, "/opt/arm-linux-g++");
  EXPECT_EQ(Command.FirstArgument, 4U);
  EXPECT_EQ(parsed("ccache mpicxx a.cc").Program, "mpicxx");
  EXPECT_EQ(parsed("mpicc a.cc -o gcc").Program, "mpicc");
}

TEST(CompilerCommand, SpellsLanguagesOnlyWhereTheyChange) {
  EXPECT_EQ(spell(parsed("cc -xc -O2 a b -x none c.o -x c++").Arguments),
            words("-O2 -x c a b -x none c.o"));
}

TEST(CompilerCommand, ReadsBackItsOwnResponseFile) {
  const Words Flags = {"-DA=\"b c\"", "-DD='\\n'", "-I$e #f"};
  llvm::cantFail(withTemporaryFolder([&](const std::string &Folder) {
    Words Line = llvm::cantFail(throughResponseFile(Flags, Folder + "/flags"));
    Line.insert(Line.begin(), "cc");
    CompilerCommand Command = parseCompilerCommand(Line);
    EXPECT_TRUE(Command.UsesResponseFile);
    EXPECT_EQ(Command.flags(), Flags);
    return llvm::Error::success();
  }));
}

} // namespace
} // namespace looplift
