// Whatever may lead to the same memory is merged into one group, and called
// functions are followed in place. A group that meets Outside has escaped.
#include "EscapeAnalysis.h"
#include "Syntax/Algorithms.h"
#include "Syntax/Containers.h"
#include "Syntax/Library.h"
#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtOpenMP.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/Support/SaveAndRestore.h"

namespace looplift {
namespace {

using clang::FunctionDecl;
using clang::QualType;
using clang::VarDecl;
using llvm::dyn_cast;
using llvm::isa;

/// Nothing for a value that leads to no memory.
using Node = std::optional<unsigned>;
constexpr unsigned Outside = 0;
// Past these, what is passed to a function counts as escaped.
constexpr unsigned MaxDepth = 12, MaxSteps = 200'000;

bool leads(QualType T) { return T->isReferenceType() || holdsAddress(T); }

/// Whether \p F is a member of a container or an iterator of the library. The
/// rest of the library may keep or call what it is given, like any other code.
bool isModelled(const FunctionDecl &F, QualType Class) {
  return isLibraryCode(F) && !Class.isNull() &&
         (containerOf(Class) || !pointeeOf(Class).isNull());
}

/// Whether \p T is a container that makes and copies its elements itself.
bool holdsElements(QualType T) {
  const std::optional<Container> C = containerOf(T);
  return C && (C->IsEmbedded || (C->OwnsStorage && C->LengthOffset));
}

/// Whether making or copying a \p T may run code of the user's.
bool runsUserCode(QualType T) {
  if (const std::optional<Container> C = containerOf(T))
    return runsUserCode(C->Element);
  const clang::CXXRecordDecl *Class =
      T->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || !Class->hasDefinition() || isStdComplex(T) ||
      isSelfContained(T))
    return false;
  return llvm::any_of(Class->ctors(),
                      [](const auto *F) { return F->isUserProvided(); }) ||
         Class->hasInheritedConstructor() ||
         llvm::any_of(Class->methods(),
                      [](const auto *F) {
                        return F->isUserProvided() &&
                               F->getOverloadedOperator() == clang::OO_Equal;
                      }) ||
         llvm::any_of(
             Class->bases(),
             [](const auto &Base) { return runsUserCode(Base.getType()); }) ||
         llvm::any_of(Class->fields(), [](const clang::FieldDecl *F) {
           return runsUserCode(F->getType()) ||
                  (F->hasInClassInitializer() && leads(F->getType()));
         });
}

class Finder {
public:
  explicit Finder(llvm::ArrayRef<const clang::Stmt *> Region) : Region(Region) {
    fresh();
  }

  llvm::DenseMap<const VarDecl *, EscapeInfo>
  run(const FunctionDecl &Function,
      const llvm::DenseSet<const VarDecl *> &Named) {
    Frame Own{&Function, Outside, Outside};
    Now = &Own;
    visit(Function.getBody());
    llvm::DenseSet<unsigned> UsedByOthers;
    llvm::DenseSet<unsigned> Carried;
    llvm::DenseSet<unsigned> OnStack;
    for (const auto &[V, N] : Own.Variables) {
      if (holdsArray(V->getType()) && !Function.isMain())
        OnStack.insert(Groups.findLeader(N));
      // The region's next run may see what this one leaves.
      const bool Outlasts = LoopsAround.lookup(V) < LoopsAroundRegion;
      if (Outlasts)
        Carried.insert(Groups.findLeader(N));
      if (Outlasts || (UsedLater.contains(V) && !Named.contains(V)))
        UsedByOthers.insert(Groups.findLeader(N));
    }
    llvm::DenseMap<unsigned, unsigned> Sharers;
    for (const auto &[V, N] : Own.Variables)
      if (const auto Found = GroupAtStart.find(N); Found != GroupAtStart.end())
        ++Sharers[Found->second];
    llvm::DenseMap<const VarDecl *, EscapeInfo> Result;
    for (const auto &[V, N] : Own.Variables)
      if (const unsigned Group = Groups.findLeader(N);
          Group != Outside && Named.contains(V) && !JumpsBack)
        Result[V] = {Group,
                     UsedLater.contains(V) || UsedByOthers.contains(Group),
                     !Carried.contains(Group) &&
                         !Filled.contains(GroupAtStart.lookup(N)),
                     Sharers.lookup(GroupAtStart.lookup(N)) == 1,
                     !OnStack.contains(Group)};
    return Result;
  }

private:
  enum class Phase : std::uint8_t { Before, Inside, After };
  struct Frame {
    const FunctionDecl *Function = nullptr;
    Node This, Returned;
    const Frame *Caller = nullptr;
    unsigned Depth = 0;
    llvm::DenseMap<const VarDecl *, unsigned> Variables{0};
  };

  unsigned blank() {
    Groups.grow(++Count);
    return Count - 1;
  }
  unsigned fresh() { return Stored.emplace_back(blank()); }

  Node join(Node A, Node B) {
    // What happens after the region's last run changes nothing for it.
    if (A && B && (At != Phase::After || LoopsAroundRegion > 0))
      Groups.join(*A, *B);
    return A ? A : B;
  }
  Node join(llvm::ArrayRef<Node> All, Node With = {}) {
    for (const Node &N : All)
      With = join(With, N);
    return With;
  }

  Node variable(const VarDecl *V) {
    const auto Found = Now->Variables.find(V->getCanonicalDecl());
    if (Found == Now->Variables.end())
      return Outside;
    if (At == Phase::Before)
      Stored.push_back(Found->second);
    else if (At == Phase::After)
      UsedLater.insert(Found->first);
    return Found->second;
  }

  /// Visits a pointer whose elements are not used.
  Node visitAddress(const clang::Expr *E) {
    const VarDecl *V = namedVariable(E->IgnoreParenCasts());
    return V && Now->Variables.contains(V) ? Now->Variables.lookup(V)
                                           : visit(E);
  }

  void release(Node N) {
    if (At == Phase::Inside)
      join(N, Outside);
  }

  void declare(const VarDecl &V) {
    const Node Init = visit(V.getInit());
    if (V.hasGlobalStorage()) {
      join(Init, Outside);
      return;
    }
    const QualType T = V.getType();
    const unsigned Own = V.hasInit() && !T->isPointerType() ? fresh() : blank();
    Now->Variables[V.getCanonicalDecl()] = Own;
    LoopsAround[V.getCanonicalDecl()] = Loops;
    if (leads(T) || T->isRecordType())
      join(Own, Init || !V.hasInit() ? Init : fresh());
    if (!hasPlainDestructor(T) || V.hasAttr<clang::CleanupAttr>())
      UsedLater.insert(V.getCanonicalDecl());
  }

  Node invoke(const FunctionDecl *Callee, Node Object,
              llvm::ArrayRef<Node> Arguments) {
    const FunctionDecl *F = Callee ? Callee->getDefinition() : nullptr;
    const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(F);
    if (F && clang::isLambdaCallOperator(F))
      return join(Arguments, Object);
    bool IsUnknown = !F || !F->getBody() || F->isVariadic() || F->isWeak() ||
                     (Method && Method->isVirtual()) || Steps > MaxSteps ||
                     Now->Depth > MaxDepth;
    const auto *Constructor =
        llvm::dyn_cast_or_null<clang::CXXConstructorDecl>(F);
    IsUnknown |= Constructor && Constructor->isInheritingConstructor();
    for (const Frame *Active = Now; Active; Active = Active->Caller)
      IsUnknown |= Active->Function == F;
    if (IsUnknown)
      return join(Arguments, join(Object, Outside));
    Frame Inner{F, Object, blank(), Now, Now->Depth + 1};
    for (const auto &[P, Argument] : llvm::zip(F->parameters(), Arguments))
      Inner.Variables[P] = Argument.value_or(fresh());
    const llvm::SaveAndRestore Enter(Now, &Inner);
    if (Constructor)
      for (const clang::CXXCtorInitializer *Init : Constructor->inits())
        join(Object, visit(Init->getInit()));
    visit(F->getBody());
    return Inner.Returned;
  }

  std::vector<Node> visitAll(llvm::ArrayRef<const clang::Expr *> List) {
    std::vector<Node> Result;
    for (const clang::Expr *E : List)
      Result.push_back(visit(E));
    return Result;
  }

  /// A member or a constructor of the library's class \p T, or else any other
  /// function of the library.
  Node library(const FunctionDecl &F, QualType T, Node Object,
               llvm::ArrayRef<const clang::Expr *> Arguments) {
    const std::vector<Node> Given = visitAll(Arguments);
    const std::optional<Container> C =
        T.isNull() ? std::nullopt : containerOf(T);
    const bool Swaps = libraryName(F) == "swap";
    if (C && !Swaps && !isContainerQuery(F) &&
        !isa<clang::CXXConstructorDecl>(F))
      release(Object);
    if (!T.isNull() && !Swaps && !isContainerQuery(F) && holdsElements(T) &&
        runsUserCode(T))
      return join(Given, join(Object, Outside));
    const bool CopiesElements =
        C && !leads(C->Element) && !Swaps && holdsElements(T);
    for (const auto &[E, N] : llvm::zip(Arguments, Given)) {
      const clang::CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
      // The library may call what it is given.
      if (E->getType()->isFunctionPointerType() ||
          (Class && !Class->isLambda() && !isLibraryCode(*Class) && !Swaps &&
           !C && libraryRole(F) != LibraryRole::Identity))
        return join(Given, join(Object, Outside));
      if (!CopiesElements || (E->isXValue() && Class))
        Object = join(Object, N);
      if (C && E->isXValue() && Class)
        release(N);
    }
    return Object;
  }

  Node algorithm(const AlgorithmForm &Form, const clang::CallExpr &Call) {
    std::vector<Node> Inputs = visitAll(Form.Inputs);
    std::vector<QualType> Elements;
    for (const clang::Expr *Start : Form.Inputs)
      Elements.push_back(elementAt(Start));
    visitAll({Form.End, Form.Count, Form.Bytes, Form.Value, Form.Start,
              Form.Combiner});
    if (Form.Function) {
      const FunctionDecl &F = *calledBy(Form.Function, Elements);
      for (const auto &[P, N] : llvm::zip(F.parameters(), Inputs))
        N = P->getType()->isReferenceType() ? N : Node();
      invoke(&F, visit(Form.Function), Inputs);
    }
    const Node Output = visit(Form.Output);
    return Form.Output ? Output : visit(Call.getArg(0));
  }

  Node call(const clang::CallExpr &Call) {
    const FunctionDecl *F = Call.getDirectCallee();
    const auto [Object, Arguments] = splitObject(Call);
    if (const std::optional<AlgorithmForm> Form = algorithmForm(Call))
      return algorithm(*Form, Call);
    const LibraryRole Role = F ? libraryRole(*F) : LibraryRole::None;
    const llvm::StringRef Name = F ? libraryName(*F) : "";
    JumpsBack |= Name.contains("setjmp");
    if (Role == LibraryRole::Free && Name == "free") {
      release(visitAddress(Arguments.front()));
      return {};
    }
    if (Role == LibraryRole::Host &&
        isListed(Name, "malloc aligned_alloc calloc")) {
      visitAll(Arguments);
      return Name == "calloc" ? fresh() : blank();
    }
    const Node Own = visit(Object ? Object : F ? nullptr : Call.getCallee());
    if (llvm::is_contained({LibraryRole::Math, LibraryRole::Host,
                            LibraryRole::Print, LibraryRole::Assert},
                           Role)) {
      // These keep nothing, and may return their first argument.
      const std::vector<Node> Given = visitAll(Arguments);
      if (llvm::any_of(Arguments, [](const clang::Expr *E) {
            const QualType T = typedPointer(E)->getType()->getPointeeType();
            return !T.isNull() && !isSelfContained(T) && leads(T);
          }))
        return join(Given);
      const Node Result = Object || Given.empty() ? Own : Given.front();
      return Result || !Call.getType()->isPointerType() ? Result : Outside;
    }
    const auto *Method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(F);
    const QualType Class =
        Method ? QualType(Method->getParent()->getTypeForDecl(), 0)
               : QualType();
    if (!F || (Role == LibraryRole::None && !isModelled(*F, Class)))
      return invoke(F, Own, visitAll(Arguments));
    const Node Result = library(*F, Class, Own, Arguments);
    if (Role == LibraryRole::Free)
      release(Result);
    return Result;
  }

  Node construct(const clang::CXXConstructExpr &E) {
    const clang::CXXConstructorDecl &F = *E.getConstructor();
    const llvm::ArrayRef<const clang::Expr *> Arguments(E.getArgs(),
                                                        E.getNumArgs());
    const Node Own = fresh();
    if (F.isTrivial() || E.isElidable()) {
      const std::vector<Node> Given = visitAll(Arguments);
      return leads(E.getType()) || E.isElidable() ? join(Given, Own) : Own;
    }
    if (isSelfContained(E.getType()))
      visitAll(Arguments);
    else if (isModelled(F, E.getType()))
      library(F, E.getType(), Own, Arguments);
    else
      invoke(&F, Own, visitAll(Arguments));
    return Own;
  }

  /// The closure stands for all that the lambda captures, takes and returns.
  Node closure(const clang::LambdaExpr &Lambda) {
    const unsigned Own = fresh();
    for (const auto &[Capture, Init] :
         llvm::zip(Lambda.captures(), Lambda.capture_inits())) {
      const auto *V = Capture.capturesVariable()
                          ? dyn_cast<VarDecl>(Capture.getCapturedVar())
                          : nullptr;
      const Node N = visit(Init);
      if (V && V->isInitCapture())
        Now->Variables[V] = Own;
      if (!Init || leads(Init->getType()) || holdsArray(Init->getType()))
        join(Own, N);
    }
    std::vector<const FunctionDecl *> Bodies{Lambda.getCallOperator()};
    if (const auto *Generic = Lambda.getDependentCallOperator())
      Bodies.assign(Generic->spec_begin(), Generic->spec_end());
    const llvm::SaveAndRestore<Node> Returns(Now->Returned, Own);
    for (const FunctionDecl *F : Bodies) {
      for (const VarDecl *P : F->parameters())
        Now->Variables[P] = leads(P->getType()) ? Own : fresh();
      visit(F->getBody());
    }
    return Own;
  }

  Node expression(const clang::Expr &E) {
    if (const auto *Ref = dyn_cast<clang::DeclRefExpr>(&E)) {
      const auto *Binding = dyn_cast<clang::BindingDecl>(Ref->getDecl());
      const auto *V = llvm::dyn_cast_or_null<VarDecl>(
          Binding ? Binding->getDecomposedDecl() : Ref->getDecl());
      return V ? variable(V) : Node();
    }
    if (const auto *Call = dyn_cast<clang::CallExpr>(&E))
      return call(*Call);
    if (const auto *Construct = dyn_cast<clang::CXXConstructExpr>(&E))
      return construct(*Construct);
    if (const auto *Lambda = dyn_cast<clang::LambdaExpr>(&E))
      return closure(*Lambda);
    if (isa<clang::CXXThisExpr>(E))
      return Now->This;
    if (const auto *Default = dyn_cast<clang::CXXDefaultArgExpr>(&E))
      return visit(Default->getExpr());
    if (const auto *Default = dyn_cast<clang::CXXDefaultInitExpr>(&E))
      return visit(Default->getExpr());
    if (const auto *Delete = dyn_cast<clang::CXXDeleteExpr>(&E);
        Delete && !Delete->getDestroyedType().isDestructedType()) {
      release(visitAddress(Delete->getArgument()));
      return {};
    }
    const auto *Cast = dyn_cast<clang::CastExpr>(&E);
    const auto *Unary = dyn_cast<clang::UnaryOperator>(&E);
    const auto *Binary = dyn_cast<clang::BinaryOperator>(&E);
    const auto *Member = dyn_cast<clang::MemberExpr>(&E);
    const bool OnlyTests =
        (Cast && Cast->getCastKind() == clang::CK_PointerToBoolean) ||
        (Unary && Unary->getOpcode() == clang::UO_LNot) ||
        (Binary && Binary->isEqualityOp());
    std::vector<Node> Operands;
    for (const clang::Stmt *Child : E.children())
      Operands.push_back(OnlyTests
                             ? visitAddress(llvm::cast<clang::Expr>(Child))
                             : visit(Child));
    if (isa<clang::CXXThrowExpr, clang::CXXDeleteExpr, clang::StmtExpr,
            clang::VAArgExpr, clang::AtomicExpr, clang::OpaqueValueExpr>(E) ||
        (Member && isa<VarDecl>(Member->getMemberDecl())) ||
        (Cast && (Cast->getCastKind() == clang::CK_PointerToIntegral ||
                  Cast->getCastKind() == clang::CK_IntegralToPointer)))
      return join(Operands, Outside);
    // Default member initialisers may hand out the address of what is being
    // made.
    if (isa<clang::InitListExpr, clang::CXXParenListInitExpr>(E) &&
        runsUserCode(E.getType()) &&
        llvm::any_of(E.children(), llvm::IsaPred<clang::CXXDefaultInitExpr>))
      return join(Operands, Outside);
    if (const auto *New = dyn_cast<clang::CXXNewExpr>(&E))
      return join(Operands, New->hasInitializer() ? fresh() : blank());
    if (Binary && Binary->isCommaOp())
      return Operands.back();
    if (Binary && Binary->isAssignmentOp() && !leads(E.getType()))
      return Operands.front();
    if (!E.isGLValue() && !leads(E.getType()) && !E.getType()->isRecordType())
      return {};
    return join(Operands);
  }

  Node visit(const clang::Stmt *S) {
    if (!S)
      return {};
    ++Steps;
    const bool IsOwn = !Now->Caller;
    if (IsOwn && S == Region.front()) {
      At = Phase::Inside;
      LoopsAroundRegion = Loops;
      Filled.insert(Outside);
      for (const unsigned N : Stored)
        Filled.insert(Groups.findLeader(N));
      for (const auto &[V, N] : Now->Variables)
        GroupAtStart[N] = Groups.findLeader(N);
    }
    Node Result;
    if (const auto *E = dyn_cast<clang::Expr>(S)) {
      Result = expression(*E);
      if (!E->isGLValue() && E->getType()->isArithmeticType())
        Result.reset();
    } else if (isa<clang::DeclStmt>(S)) {
      for (const VarDecl *V : variablesOf(S))
        declare(*V);
    } else if (const auto *Return = dyn_cast<clang::ReturnStmt>(S)) {
      join(Now->Returned, visit(Return->getRetValue()));
    } else if (isa<clang::AsmStmt, clang::OMPExecutableDirective>(S)) {
      forEachUnder(S, [&](const clang::Stmt *Inner) {
        if (isa<clang::DeclRefExpr>(Inner))
          join(visit(Inner), Outside);
      });
    } else {
      for (const clang::Stmt *Child : S->children()) {
        // The variables of a loop's header outlast an iteration.
        const bool Repeats =
            isLoop(S) && !isa_and_present<clang::DeclStmt>(Child);
        const llvm::SaveAndRestore Depth(Loops, Loops + (Repeats ? 1 : 0));
        Result = visit(Child);
      }
    }
    if (IsOwn && S == Region.back())
      At = Phase::After;
    return Result;
  }

  llvm::ArrayRef<const clang::Stmt *> Region;
  /// The leader of a group is its smallest member.
  llvm::IntEqClasses Groups;
  unsigned Count = 0, Steps = 0;
  /// Nodes whose memory may hold something when the region starts.
  std::vector<unsigned> Stored;
  /// These two are as the region starts.
  llvm::DenseSet<unsigned> Filled;
  llvm::DenseMap<unsigned, unsigned> GroupAtStart;
  llvm::DenseSet<const VarDecl *> UsedLater;
  llvm::DenseMap<const VarDecl *, unsigned> LoopsAround;
  unsigned Loops = 0, LoopsAroundRegion = 0;
  bool JumpsBack = false;
  Phase At = Phase::Before;
  Frame *Now = nullptr;
};

} // namespace

llvm::DenseMap<const VarDecl *, EscapeInfo>
findConfined(const FunctionDecl &Function,
             llvm::ArrayRef<const clang::Stmt *> Region,
             const llvm::DenseSet<const VarDecl *> &Named) {
  if (llvm::none_of(Named, [](const VarDecl *V) {
        return V->isLocalVarDecl() &&
               (leads(V->getType()) || holdsArray(V->getType()));
      }))
    return llvm::DenseMap<const VarDecl *, EscapeInfo>();
  return Finder(Region).run(Function, Named);
}

} // namespace looplift
