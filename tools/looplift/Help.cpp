#include "Help.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace looplift {
namespace {

void printRow(const Twine &Term, StringRef Meaning, raw_ostream &Out) {
  Out << formatv("  {0,-18} {1}\n", Term.str(), Meaning);
}

void printOptions(const Command &What, raw_ostream &Out) {
  Out << "\nOptions:\n";
  for (const Option &Each : options()) {
    if (!(Each.Commands & What.Bit))
      continue;
    StringRef Joint = Each.Name.starts_with("--") ? "=" : " ";
    printRow(Each.Name + (Each.ValueName.empty() ? "" : Joint) + Each.ValueName,
             Each.Help, Out);
  }
  printRow("--help", "show this text; after a command, its options", Out);
  printRow("--version", "show the version", Out);
}

} // namespace

void printHelp(const Command &What, raw_ostream &Out) {
  bool IsOverview = What.Name.empty();
  Out << "usage: looplift " << What.Name << (IsOverview ? "" : " ")
      << What.Synopsis << '\n';
  if (IsOverview)
    Out << "       looplift COMMAND [options] ...\n";
  Out << '\n' << What.Details << '\n';
  if (IsOverview) {
    Out << "\nCommands:\n";
    for (const Command &Each : commands().drop_front())
      printRow(Each.Name, Each.Summary, Out);
  }
  printOptions(What, Out);
  if (What.Takes != Operands::None && What.Takes != Operands::Flags)
    Out << "\nThe default target is portable, but native for run, check, tune "
           "and "
           "cc.\n";
  if (IsOverview)
    Out << "Exit status: 0 done; 1 an error in the input, or a failed check; "
           "2 wrong usage.\n";
}

} // namespace looplift
