// What one compiler or another needs of code that is right as it is. The
// architecture page lists each trap.
#include "Context.h"

namespace looplift {

/// GCC gives each lane its own copy of a local whose address is taken, and
/// crashes while it links if such an address outlives inlining.
static bool takesOwnAddress(const OmpDirective &D) {
  std::set<const Variable *> Private;
  for (const OmpClause &Each : D.With)
    for (const ListItem &Item : Each.Items)
      if (Each.Name == "private")
        Private.insert(Item.Of);
  return findIn(*D.Loop, [&](const Stmt &At) {
    const Access *A = At.as<Access>();
    const Variable *V = A ? A->At.Var : nullptr;
    return (At.as<Block>() && At.as<Block>()->PassesAddress) ||
           (At.as<Loop>() && llvm::any_of(At.loop().Inductions,
                                          [](const Induction &Each) {
                                            return Each.Var->IsIterator;
                                          })) ||
           (V && V->IsExposed && !V->IsReference && !V->Within &&
            (!isOuter(*V, *D.Loop) || Private.contains(V)));
  });
}

/// On a GPU, GCC gives all the lanes of a warp only to a `simd` loop, and not
/// if that reduces into an array or by an operator of ours.
static bool needsSimd(const OmpDirective &D) {
  return D.Loop && D.FillsWarps && !takesOwnAddress(D) &&
         llvm::none_of(D.With, [](const OmpClause &Each) {
           return Each.Name == "reduction" &&
                  (!Each.Reduces ||
                   llvm::any_of(Each.Items, [](const ListItem &Item) {
                     return !Item.Dimensions.empty();
                   }));
         });
}

/// The analyses do not take __int128 for an integer.
static bool isWideInteger(const ValueType &Type) {
  return Type.Name == "__int128" || Type.Name == "unsigned __int128";
}

/// No processor updates these in one step. A compiler combines a reduction of
/// its own through libatomic, but a declared one under a lock.
static bool isWide(const ValueType &Type) {
  return llvm::StringRef(Type.Name).starts_with("_Complex") ||
         isWideInteger(Type) ||
         (Type.Is == ValueType::Kind::Floating && Type.Bits > 64);
}

namespace {
struct Combiner {
  const char *Name;
  std::string Start;
};
} // namespace

static Combiner combinerOf(ReductionOp Op, const ValueType &Type) {
  const std::string Largest = !isWideInteger(Type) ? "__builtin_infl()"
                              : Type.Name == "__int128"
                                  ? "(__int128_t)(~(__uint128_t)0 >> 1)"
                                  : "~(__uint128_t)0";
  switch (Op) {
  case ReductionOp::Add:
    return {"sum", "0"};
  case ReductionOp::Multiply:
    return {"product", "1"};
  case ReductionOp::Min:
    return {"least", Largest};
  case ReductionOp::Max:
    return {"greatest", (isWideInteger(Type) ? "~" : "-") + Largest};
  case ReductionOp::And:
    return {"all", "1"};
  case ReductionOp::Or:
    return {"any", "0"};
  case ReductionOp::BitAnd:
    return {"bit_and", "~(" + Type.Name + ")0"};
  case ReductionOp::BitOr:
    return {"bit_or", "0"};
  case ReductionOp::BitXor:
    return {"bit_xor", "0"};
  }
  llvm_unreachable("no such reduction");
}

static void declareWideReductions(OmpDirective &D, FileCode &File) {
  Clauses Declared;
  for (OmpClause &Each : D.With)
    llvm::erase_if(Each.Items, [&](const ListItem &Item) {
      if (!Each.Reduces || !Item.Of || !isWide(Item.Of->Type))
        return false;
      const ReductionOp Op = *Each.Reduces;
      const std::string &Type = Item.Of->Type.Name;
      const auto [Name, Start] = combinerOf(Op, Item.Of->Type);
      File.Reductions[identifier(format("{0}_", Name), Type)] = format(
          "#pragma omp declare reduction(looplift_wide_{0} : {1} : omp_out = "
          "{2}) "
          "\\\n    initializer(omp_priv = {3})\n",
          Name, Type,
          Op == ReductionOp::Min   ? "omp_in < omp_out ? omp_in : omp_out"
          : Op == ReductionOp::Max ? "omp_in > omp_out ? omp_in : omp_out"
                                   : format("omp_out {0} omp_in", spelling(Op)),
          Start);
      Declared = Declared +
                 clause("reduction", {Item}, format("looplift_wide_{0}", Name));
      return true;
    });
  llvm::erase_if(D.With,
                 [](const OmpClause &Each) { return Each.Items.empty(); });
  D.With = D.With + Declared;
}

/// Clang takes the first name in a motion clause for a modifier if it can be
/// one, and GCC takes no parentheses there.
static Code withoutModifiers(const OmpDirective &D) {
  OmpDirective ForClang = D;
  for (OmpClause &Each : ForClang.With)
    if (std::string &Name = Each.Items.front().Base;
        Each.Name != "if" &&
        llvm::is_contained({"present", "mapper", "iterator"}, Name))
      Name = "(" + Name + ")";
  return ForClang.text() == D.text() ? D : forClang({ForClang, "#else", D});
}

/// In a kernel with no `parallel`, Clang gives a GPU an uninitialised copy of a
/// pointer to variable-length rows, and then drops the kernel's code.
static bool hasVariableRows(const FilePlan &File) {
  return llvm::any_of(File.Regions, [](const RegionPlan &Plan) {
    return llvm::any_of(Plan.Of->variables(), [](const Variable &V) {
      return V.Is == Variable::Kind::Pointer && !V.RowShape.empty() &&
             !V.rowBytes().constant();
    });
  });
}

static Code fixDirective(OmpDirective D, FileCode &File, bool NeedsParallel) {
  if (D.Name == Update)
    return withoutModifiers(D);
  const char *Simd = needsSimd(D) ? " LOOPLIFT_SIMD" : "";
  declareWideReductions(D, File);
  D.Name += Simd;
  // Clang rejects `f(i).member` directly under a combined target directive.
  const bool IsSplit = D.Loop && findIn<Effect>(*D.Loop, [](const Effect &E) {
                         return E.NeedsSplitDirective;
                       });
  if (D.Name == "target" && (IsSplit || NeedsParallel))
    return {D, OmpDirective{"parallel", clause("num_threads", "1")}};
  if (!IsSplit)
    return D;
  const auto [Teams, Loop] =
      D.split(D.Name.c_str() + std::strlen("target teams "));
  return {Teams, Loop};
}

/// Clang cannot capture a structured binding. These are references in place of
/// those that \p Text uses and that are declared in \p Within, but not in \p
/// Text.
static Code rebind(const Region &Of, Span Text, Span Within) {
  std::set<std::string> Names;
  for (const Region::Binding &Each : Of.Bindings)
    if (const Span Declared{Each.DeclaredAt, Each.DeclaredAt + 1};
        Text.covers({Each.UsedAt, Each.UsedAt + 1}) && !Text.covers(Declared) &&
        Within.covers(Declared))
      Names.insert(Each.Name);
  Code Result;
  for (const std::string &Name : Names)
    Result += format(
        "auto &looplift_bound_{0} = {0}; auto &{0} = looplift_bound_{0};",
        Name);
  return Result;
}

/// What no GCC compiles, or links for a GPU; null if there is nothing.
static const char *whyOnlyClang(const KernelLaunch &L) {
  for (const ProxyObject &Object : L.ProxyObjects)
    for (const ProxyObject::Field &F : Object.Fields)
      if (F.Value->NeedsClangLayout)
        return "list the captures of the lambda that they call";
  const char *Why = nullptr;
  findIn(L.Of->loop(), [&](const Stmt &At) {
    const MemberRef *M = At.as<MemberRef>();
    if (At.as<Block>() && At.as<Block>()->Asserts)
      Why = "GCC has no assert on a GPU, so define NDEBUG";
    else if (M && M->Steps.empty() && M->Named->OnDevice &&
             (M->Named->OnDevice->IsForClangOnly ||
              M->Named->OnDevice->IsStaticMember))
      Why = "a function that they call uses a static data member or a global "
            "std::array, which needs Clang on a GPU";
    return Why != nullptr;
  });
  return L.IsOnGpu ? Why : nullptr;
}

/// GCC before 13 rejects classes with static members in device code.
static bool needsNewGcc(const DataRegion &R) {
  auto HasStatic = [](const auto &Each) {
    return Each.Var->Type.HasStaticMember;
  };
  return llvm::any_of(R.Sections,
                      [](const Section &Part) {
                        return Part.Array->Type.HasStaticMember;
                      }) ||
         llvm::any_of(R.Launches, [&](const KernelLaunch &L) {
           return llvm::any_of(L.OwnObjects, HasStatic) ||
                  llvm::any_of(L.Globals, HasStatic) ||
                  findIn<Effect>(L.Of->loop(),
                                 [](const Effect &E) { return E.NeedsNewGcc; });
         });
}

/// Gives the serial code to a compiler that cannot build \p Translated.
static Code forCompilersThatCan(const Module &File, const DataRegion &R,
                                const Code &Translated) {
  const char *Why = nullptr;
  for (const KernelLaunch &L : R.Launches)
    Why = Why ? Why : whyOnlyClang(L);
  if (!Why && !needsNewGcc(R))
    return Translated;
  return {
      Why ? "#ifdef __clang__" : "#if defined(__clang__) || __GNUC__ >= 13",
      Translated,
      "#else",
      format("#pragma message(\"looplift: these loops stay on the host; {0}\")",
             Why ? Why
                 : "they use a class with static members, which needs GCC 13"),
      block({only(R.Is == DataRegion::Kind::Kept,
                  "looplift_borrow_all(LOOPLIFT_EVICT);"),
             asWritten(File, R.Code)}),
      "#endif"};
}

/// GCC takes the address of each variable in a clause. This removes those of
/// \p Keywords, all `register`, that are in the unchanged parts of \p Excerpt.
static CodeNode withoutRegisters(const CodeNode &Excerpt,
                                 const std::map<unsigned, Span> &Keywords) {
  CodeNode Result{Excerpt.Is};
  unsigned Done = Excerpt.text().Begin;
  auto RemoveUpTo = [&](unsigned End) {
    for (auto Next = Keywords.lower_bound(Done);
         Next != Keywords.end() && Next->second.End <= End; ++Next)
      Result.Children += CodeNode{CodeNode::Replacement{Next->second, {}}};
  };
  for (const CodeNode &Change : Excerpt.Children.nodes()) {
    RemoveUpTo(Change.text().Begin);
    Result.Children += Change;
    Done = Change.text().End;
  }
  RemoveUpTo(Excerpt.text().End);
  return Result;
}

void applyWorkarounds(FileCode &File) {
  std::map<unsigned, Span> Registers;
  for (const RegionPlan &Plan : File.Plan.Regions)
    for (const Span Keyword : Plan.Of->Registers)
      if (!Plan.Kernels.Kernels.empty())
        Registers[Keyword.Begin] = Keyword;
  const bool NeedsParallel = hasVariableRows(File.Plan);
  File.Tree = rewrite(File.Tree, [&](const CodeNode &Node) -> Code {
    if (const auto *Directive = Node.as<OmpDirective>())
      return fixDirective(*Directive, File, NeedsParallel);
    if (Node.as<CodeNode::Excerpt>())
      return withoutRegisters(Node, Registers);
    const auto *From = Node.as<CodeNode::Origin>();
    if (!From)
      return Node;
    const Span Whole = From->Data->Code.text();
    if (From->Launch)
      return scope(
          rebind(*From->Of, From->Launch->Of->loop().spelling().Text, Whole),
          Node.Children);
    return forCompilersThatCan(
        *File.Plan.Of, *From->Data,
        scope(rebind(*From->Of, Whole, {0, Whole.End}), Node.Children));
  });
}

} // namespace looplift
