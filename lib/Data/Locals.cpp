#include "Locals.h"
#include "llvm/ADT/STLExtras.h"

namespace looplift {
namespace {

// A proxy object is on each thread's stack until the optimiser takes it apart.
constexpr int64_t MaxStandInBytes = 4096;
constexpr int64_t MaxCopiedElements = 32;

using Step = MemberRef::Step;
using Variables = std::set<const Variable *, ById>;

bool hasOwnParts(const Variable &V) { return V.IsObject || !V.Parts.empty(); }
bool isEmbeddedArray(const Variable &V) {
  return V.Within && V.Within->IsEmbedded && V.Parts.empty();
}

bool isGlobalArray(const Step &Use) {
  return Use.Of->IsGlobal && Use.Of->Is == Variable::Kind::Array &&
         Use.IsIdentifier && Use.Of->Type.Is != ValueType::Kind::Other &&
         !Use.Of->Type.HoldsAddress;
}

class Chooser {
public:
  Chooser(const Module &File, const Region &R, KernelLaunch &L)
      : File(File), R(R), L(L), K(*L.Of), Body(K.Nest.back()->body()) {}

  std::optional<Failure> run() {
    findOwnObjects();
    if (!chooseSteps())
      return Failed;
    findUnserved();
    if (buildStandIns() && checkLeftOvers())
      return std::nullopt;
    return Failed;
  }

private:
  bool fail(const Stmt *At, Remark Message) {
    Failed = {At, std::move(Message)};
    return false;
  }

  bool isShared(const Variable &V) const {
    return isOuter(V, K.loop()) && !L.isInOwnObject(V);
  }

  std::optional<OwnObject::Kind> ownership(const Variable &V) const {
    if (llvm::is_contained(K.Facts.Private, &V))
      return OwnObject::Kind::Private;
    if (llvm::any_of(K.Facts.LastPrivate,
                     [&](const LastValue &Last) { return Last.Var == &V; }))
      return OwnObject::Kind::LastPrivate;
    if (V.Within && !V.Within->Assignable.empty() &&
        llvm::any_of(K.Facts.Reductions, [&](const Reduction &Sum) {
          return Sum.At == Place{&V} && Sum.Op == ReductionOp::Add;
        }))
      return OwnObject::Kind::Sum;
    return std::nullopt;
  }

  bool isAllLast(const Variable &V) const {
    if (!V.IsObject)
      return ownership(V) == OwnObject::Kind::LastPrivate;
    return V.MemberCount == V.Parts.size() &&
           llvm::all_of(V.Parts,
                        [&](const Variable *P) { return isAllLast(*P); });
  }

  /// Finds the plain variables that functions are given, and whose members all
  /// go into one kind of clause.
  void findOwnObjects() {
    forEach<MemberRef>(Body, [&](const Stmt &, const MemberRef &M) {
      const Variable &Root = *M.Named;
      if (M.Steps.empty() || !Root.MemberCount || Root.IsReference ||
          Root.IsTemporary || Root.Within || !isShared(Root))
        return;
      std::set<std::optional<OwnObject::Kind>> Kinds;
      forEach<Access>(Body, [&](const Stmt &, const Access &A) {
        if (A.At.Var && A.At.Var->isUnder(Root) && A.At.Var->Parts.empty())
          Kinds.insert(ownership(*A.At.Var));
      });
      const std::optional<OwnObject::Kind> Is =
          Kinds.size() == 1 ? *Kinds.begin() : std::nullopt;
      if (Is == OwnObject::Kind::Private ||
          (Is && M.Steps.back().Of->IsObject &&
           (Is == OwnObject::Kind::Sum || isAllLast(Root))))
        L.OwnObjects.push_back({&Root, *Is});
    });
  }

  /// A pointer of the same name changes what `sizeof` and `decltype` see.
  bool canShadow(const Step &Use) const {
    const bool ChangesType = Use.IsElements || isEmbeddedArray(*Use.Of);
    // C has no references, and a copy would not do.
    const bool NeedsReference = Written.contains(Use.Of) && !File.IsCxx;
    return Use.IsIdentifier && !NeedsReference &&
           (!ChangesType || !R.UnseenUses.contains(Use.Spelled));
  }

  bool isUsable(const Step &Use) const {
    return canShadow(Use) || !Use.Text.empty();
  }

  static bool sharesText(const Step &A, const Step &B) {
    return (A.IsIdentifier && B.IsIdentifier && A.Spelled == B.Spelled) ||
           (!A.Text.empty() && A.Text == B.Text);
  }

  /// Picks the longest part of each mention that can be replaced.
  bool chooseSteps() {
    forEach<Access>(Body, [&](const Stmt &At, const Access &A) {
      if (A.IsWrite && A.At.isVariable() && !K.Facts.leavesToHost(At))
        Written.insert(A.At.Var);
    });
    if (findIn(Body, [&](const Stmt &At) {
          const MemberRef *M = At.as<MemberRef>();
          if (!M || M->Steps.empty() || K.Facts.leavesToHost(At))
            return false;
          const Variable &Last = *M->Steps.back().Of;
          if (Last.Lambda && !M->Steps.back().IsIdentifier &&
              !isOuter(Last, K.loop()))
            L.LocalUses.push_back({M->Steps.back()});
          if (!isShared(*M->Named) || (!Last.Within && !hasOwnParts(Last) &&
                                       !isGlobalArray(M->Steps.back())))
            return false;
          const auto Use =
              llvm::find_if(llvm::reverse(M->Steps),
                            [&](const Step &S) { return isUsable(S); });
          if (Use == M->Steps.rend())
            return !fail(&At, "a macro names " +
                                  quote(M->Steps.front().Spelled) +
                                  " in a way that a kernel cannot replace");
          Chosen.emplace_back(&At, &*Use);
          return false;
        }))
      return false;
    // One name cannot be both a container's elements and the container.
    for (auto &[At, Use] : Chosen)
      if (Use->IsElements &&
          llvm::any_of(Chosen, [&, Use = Use](const auto &Other) {
            return sharesText(*Use, *Other.second) &&
                   Other.second->Of->IsObject;
          }))
        --Use;
    for (const auto &[At, Use] : Chosen) {
      const bool Shadows = canShadow(*Use);
      if (llvm::none_of(L.LocalUses, [&, Use = Use](const LocalUse &Old) {
            return Shadows ? Old.Shadows && Old.Use.Spelled == Use->Spelled
                           : !Old.Shadows && Old.Use.Text == Use->Text;
          }))
        L.LocalUses.push_back({*Use, Shadows});
    }
    if (!File.IsCxx || File.IsCxx11 || Chosen.empty())
      return true;
    return fail(Chosen.front().first,
                "a kernel can use objects only from C++11 on");
  }

  /// The parts that are reached in some other way than by replaced text.
  void findUnserved() {
    forEach<Access>(Body, [&](const Stmt &At, const Access &A) {
      const Variable *V = A.At.Var;
      if (!A.At.isVariable() || !isShared(*V) || (!V->Within && !V->OnDevice) ||
          K.Facts.leavesToHost(At))
        return;
      if (llvm::none_of(Chosen, [&](const auto &Entry) {
            return Entry.first == A.NamedBy && Entry.second->Of == V;
          }))
        Unserved.try_emplace(V, &At);
    });
  }

  bool isNeeded(const Variable &V) const {
    return Unserved.contains(&V) ||
           llvm::any_of(V.Parts,
                        [&](const Variable *P) { return isNeeded(*P); });
  }

  /// Lists what lies in the bytes of \p Owner. \p All includes what no function
  /// needs.
  void listFields(const Variable &Owner, const ProxyObject::Field &At, bool All,
                  std::vector<ProxyObject::Field> &Into) const {
    for (const Variable *P : Owner.Parts) {
      if (!P->Within || (!All && !isNeeded(*P)) ||
          (P->Within->Is == Subobject::Kind::Length && !P->Within->Offset))
        continue;
      const Subobject &How = *P->Within;
      const ProxyObject::Field Own{
          How.Offset && At.Offset >= 0 ? At.Offset + *How.Offset : -1,
          At.Designator +
              (How.Is == Subobject::Kind::Pointee ? How.Key : How.Designator),
          P};
      if (P->IsObject || (P->Is == Variable::Kind::Array && !P->Parts.empty()))
        listFields(*P, Own, All, Into);
      else
        Into.push_back(Own);
    }
  }

  bool isMapped(const Variable &V) const {
    return llvm::any_of(
        L.Captures, [&](const Capture &C) { return C.Var == &V && C.Section; });
  }

  bool build(const Variable &Of, const Stmt &At) {
    if (L.proxyObject(Of))
      return true;
    ProxyObject New{&Of, Of.Bytes, {}, {}};
    if (Of.Is == Variable::Kind::Pointer) {
      New.Bytes = 0;
      for (const Variable *P : Of.Parts)
        New.Bytes = std::max(
            New.Bytes,
            P->Within.value_or(Subobject{}).Offset.value_or(0) + P->Bytes);
    }
    listFields(Of, {}, /*All=*/false, New.Fields);
    std::vector<ProxyObject::Field> Everything;
    listFields(Of, {}, /*All=*/true, Everything);
    const auto Array =
        llvm::find_if(Everything, [&](const ProxyObject::Field &F) {
          return isEmbeddedArray(*F.Value) && isMapped(*F.Value) &&
                 F.Value->Bytes > 0 &&
                 (Unserved.contains(F.Value) || New.Bytes > MaxStandInBytes);
        });
    const bool HasPointers =
        llvm::any_of(New.Fields, [](const ProxyObject::Field &F) {
          return (F.Value->Is == Variable::Kind::Pointer &&
                  !isEmbeddedArray(*F.Value)) ||
                 F.Value->isInLibraryClass();
        });
    if (Array != Everything.end() && !HasPointers)
      New.Around = *Array;
    for (const ProxyObject::Field &F : New.Fields) {
      const Variable &V = *F.Value;
      const Remark Quoted = quote(V.Name);
      Covered.insert(&V);
      if (Written.contains(&V))
        return fail(&At,
                    "it changes " + Quoted +
                        ", and passes the object that holds it to a function");
      if (New.Around)
        continue;
      if (V.IsTemporary ||
          (File.IsCxx ? F.Offset < 0
                      : V.Within.value_or(Subobject{}).Designator.empty() &&
                            V.Within.value_or(Subobject{}).Is !=
                                Subobject::Kind::Pointee))
        return fail(&At, "a called function reads " + Quoted +
                             ", a bit-field or an unnamed member");
      if (isEmbeddedArray(V) &&
          (V.Is != Variable::Kind::Array || V.rank() > 1 || !V.Bounds ||
           V.Type.Is == ValueType::Kind::Other ||
           !atMost(V.Bounds->length(), MaxCopiedElements).isTrue() ||
           isWrittenArray(V)))
        return fail(&At, "a called function uses both the array " + Quoted +
                             " and a pointer of the same object");
      if (V.Is == Variable::Kind::Pointer &&
          llvm::any_of(V.Parts,
                       [&](const Variable *P) { return isNeeded(*P); }) &&
          !build(V, At))
        return false;
    }
    if (!New.Around && New.Bytes > MaxStandInBytes && !File.IsCxx)
      return fail(
          &At,
          "it passes " + quote(Of.Name) +
              " to a function, and that is too large to copy for each thread");
    L.ProxyObjects.push_back(std::move(New));
    return true;
  }

  bool isWrittenArray(const Variable &V) const {
    return findIn<Access>(
        Body, [&](const Access &A) { return A.IsWrite && A.At.Var == &V; });
  }

  bool buildStandIns() {
    for (const auto &[At, Use] : Chosen) {
      const Variable &V = *Use->Of;
      if (!hasOwnParts(V) || V.Lambda) {
        Covered.insert(&V);
        continue;
      }
      if (Written.contains(&V))
        return fail(At, "it changes where " + quote(V.Name) + " points");
      if (!build(V, *At))
        return false;
      Covered.insert(&V);
      if (const ProxyObject *Own = L.proxyObject(V);
          !File.IsCxx && V.IsObject && Own->Around)
        for (LocalUse &Each : L.LocalUses)
          if (Each.Use.Of == &V && Each.Shadows && !unshadow(Each))
            return fail(At, "a macro names " + quote(V.Name) +
                                " in a way that a kernel cannot replace");
    }
    return true;
  }

  /// Replaces the text of each use instead.
  bool unshadow(LocalUse &Shadow) {
    Shadow.Shadows = false;
    for (const auto &[At, Use] : Chosen)
      if (Use->IsIdentifier && Use->Spelled == Shadow.Use.Spelled) {
        if (Use->Text.empty())
          return false;
        if (Use->Text != Shadow.Use.Text)
          Later.push_back({*Use});
      }
    return true;
  }

  bool link(const Variable &Global, const Stmt &At) {
    LinkedGlobal Own{&Global, {}};
    std::vector<ProxyObject::Field> Fields;
    if (Global.Is == Variable::Kind::Pointer)
      Fields.push_back({0, {}, &Global});
    else
      listFields(Global, {}, /*All=*/false, Fields);
    for (const ProxyObject::Field &F : Fields) {
      const Variable &V = *F.Value;
      Covered.insert(&V);
      if (isEmbeddedArray(V) && V.Bytes == Global.Bytes)
        continue;
      if (!V.Parts.empty() || isEmbeddedArray(V))
        return fail(&At, "a called function reaches an object or a member "
                         "array through the global " +
                             quote(Global.Name) + "; pass it as an argument");
      if (isMapped(V) ||
          (V.Within && V.Within->CountsFrom && isMapped(*V.Within->CountsFrom)))
        Own.Pointers.push_back(F);
    }
    Covered.insert(&Global);
    // An array of numbers is mapped by its name anyway.
    if ((Global.Is != Variable::Kind::Array || !Global.Parts.empty()) &&
        llvm::none_of(L.Globals, [&](const LinkedGlobal &Old) {
          return Old.Var == &Global;
        }))
      L.Globals.push_back(std::move(Own));
    return true;
  }

  bool checkLeftOvers() {
    llvm::append_range(L.LocalUses, Later);
    if (findIn(Body, [&](const Stmt &At) {
          const MemberRef *M = At.as<MemberRef>();
          return M && M->Steps.empty() && M->Named->OnDevice &&
                 !M->Named->OnDevice->IsConstant && !link(*M->Named, At);
        }))
      return false;
    for (const auto &[V, At] : Unserved)
      if (V->Within && !Covered.contains(V) && V->Parts.empty())
        return fail(At, "it reaches " + quote(V->Name) +
                            " in a way that a kernel cannot follow");
    std::vector<const Stmt *> WrittenOut;
    llvm::copy_if(K.Nest, std::back_inserter(WrittenOut),
                  [](const Stmt *Level) { return needsNewHeader(*Level); });
    for (const EarlyExit &Each : K.Facts.Exits)
      WrittenOut.push_back(Each.Code);
    for (const Stmt *At : WrittenOut)
      if (const auto &Macro = At->spelling().InMacro;
          Macro && llvm::any_of(L.LocalUses, [&](const LocalUse &Use) {
            return !Use.Shadows && Macro->Use.covers(Use.Use.Text);
          }))
        return fail(At, "a macro that has to be written out is given a member");
    for (const Variable *V : Written)
      if (V->Within && isShared(*V) && V->Within->Assignable.empty())
        return fail(&K.loop(), "it changes " + quote(V->Name) +
                                   ", which cannot be assigned from here");
    for (const Variable *V : K.Facts.Private)
      if (V->Within && V->Is == Variable::Kind::Array && isShared(*V))
        return fail(&K.loop(),
                    quote(V->Name) +
                        " is private, but the rest of its object is not");
    if ((L.ProxyObjects.empty() && L.LocalUses.empty() &&
         !K.Nest.back()->loop().Range) ||
        K.bodyStartsInMacro() || llvm::all_of(K.Nest, [](const Stmt *Level) {
          return Level->body().Source && Level->body().Source->IsEditable;
        }))
      return true;
    return fail(&K.loop(),
                "its body uses objects, and shares a macro with other code");
  }

  const Module &File;
  const Region &R;
  KernelLaunch &L;
  const Kernel &K;
  const Stmt &Body;
  std::vector<std::pair<const Stmt *, const Step *>> Chosen;
  std::vector<LocalUse> Later;
  std::map<const Variable *, const Stmt *, ById> Unserved;
  Variables Written, Covered;
  Failure Failed;
};

} // namespace

std::optional<Failure> chooseLocals(const Module &File, const Region &R,
                                    KernelLaunch &L) {
  return Chooser(File, R, L).run();
}

} // namespace looplift
