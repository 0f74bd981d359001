#include "looplift/Toolchain/CompilerFlags.h"
#include "looplift/Support/Files.h"
#include "gtest/gtest.h"

namespace looplift {
namespace {

Words words(llvm::StringRef Text) { return llvm::cantFail(splitWords(Text)); }

SortedFlags sorted(llvm::StringRef Text) {
  return llvm::cantFail(sortFlags(words(Text)));
}

TEST(CompilerFlags, DropsActionsAndOutputs) {
  SortedFlags Flags = sorted("-c -o a.o -ob.o -MD -MF a.d -MTa.o -MP -S "
                             "-Wp,-MMD,a.d -save-temps -DN=1");
  EXPECT_EQ(Flags.Compile, words("-DN=1"));
  EXPECT_EQ(Flags.Link, Words());
}

TEST(CompilerFlags, KeepsValuesWithTheirFlags) {
  SortedFlags Flags = sorted("-I dir -include x.c a.o -l m -Xlinker -o -L lib "
                             "-Wl,-z,now -pthread --param a=1 -fno-such-flag");
  EXPECT_EQ(Flags.Compile,
            words("-I dir -include x.c -pthread --param a=1 -fno-such-flag"));
  EXPECT_EQ(Flags.Link, words("a.o -l m -Xlinker -o -L lib -Wl,-z,now"));
}

TEST(CompilerFlags, AnchorsOnlyIncludePaths) {
  std::string Here = absolutePath("dir");
  EXPECT_EQ(anchorIncludePaths(words("-Idir -isystem dir -I/usr -Ddir")),
            Words({"-I" + Here, "-isystem", Here, "-I/usr", "-Ddir"}));
}

TEST(CompilerFlags, TheLastLanguageFlagBeatsTheExtension) {
  auto Of = [](const char *Path, const char *Flags) {
    return languageOf({Path, words(Flags), ""});
  };
  EXPECT_EQ(Of("a.c", ""), Language::C);
  EXPECT_EQ(Of("a.C", ""), Language::Cxx);
  EXPECT_EQ(Of("a.c", "-x c++"), Language::Cxx);
  EXPECT_EQ(Of("a.cc", "-xc++ -xc"), Language::C);
  EXPECT_EQ(Of("a.c", "-xc++ -x none"), Language::C);
}

TEST(CompilerFlags, KeepsTheStandardOfOneLanguage) {
  Words Both = words("-std=gnu11 -O1 -std=c++17");
  EXPECT_EQ(withoutOtherStandard(Both, Language::C), words("-std=gnu11 -O1"));
  EXPECT_EQ(withoutOtherStandard(Both, Language::Cxx), words("-O1 -std=c++17"));
}

TEST(CompilerFlags, NamesWhatClangDoesNotKnow) {
  Words Dropped;
  EXPECT_EQ(withoutUnknownToClang(words("-O2 -fipa-pta -Wall"), Dropped),
            words("-O2 -Wall"));
  EXPECT_EQ(Dropped, words("-fipa-pta"));
}

} // namespace
} // namespace looplift
