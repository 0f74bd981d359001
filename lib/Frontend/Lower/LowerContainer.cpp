// The members of the library's containers, and their iterators.
#include "Lowering.h"

namespace looplift {

using llvm::isa;

Place Lowering::firstElement(const Place &Of, const Container &C,
                             const clang::Expr *E) {
  const Place Storage = storage(Of, C);
  if (C.IsEmbedded)
    return decayed(Storage, E);
  const Place First =
      load(Storage, Context.getPointerType(C.Element), E).Pointee;
  if (Access *Read = Current->Children.back()->as<Access>();
      Read && C.LengthOffset) {
    Read->Slot.LengthOffset = Of.FieldOffset + *C.LengthOffset;
    Read->Slot.LengthIsEnd = C.LengthIsEnd;
  }
  return First;
}

Expr Lowering::elementCount(const Place &Of, const Container &C,
                            const clang::Expr *E) {
  if (C.FixedLength)
    return *C.FixedLength;
  if (!C.LengthOffset)
    return Expr::unknown();
  const Expr Count = load(length(Of, C), Context.getSizeType(), E).Integer;
  // The length of a row is spelled like a member, but a class in between may
  // not be.
  if (Access *Read = Current->Children.back()->as<Access>())
    Read->IsNameable =
        Of.Field.empty() && Of.Var && !Routes[Of.Var].Text.empty();
  return Count;
}

Lowering::Value Lowering::containerQuery(const clang::CallExpr &Call,
                                         const clang::Expr *Object,
                                         const Container &C) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  const llvm::StringRef Name = libraryName(F);
  const Place Of = objectOf(Object, Call);
  if (Name == "size") {
    mention(Object, &Call, length(Of, C));
    return {elementCount(Of, C, &Call)};
  }
  if (Name == "empty")
    return {equal(elementCount(Of, C), 0)};
  const bool IsOperator = F.isOverloadedOperator();
  if (Name == "data" || Name == "get") {
    mention(Object, &Call, storage(Of, C));
  } else if (MemberRef::Step *Step =
                 IsOperator && !Object->getType()->isPointerType()
                     ? mention(Object, Object->IgnoreParenImpCasts(),
                               storage(Of, C))
                     : nullptr) {
    Step->IsElements = true;
  }
  // A library that checks subscripts reads the length, and has no way to report
  // on a GPU.
  if (!isSpelled() && C.LengthOffset && File.HasCheckedLibrary) {
    Effect Checks;
    Checks.RunsOnCpuDevice = true;
    effect(&Call, "has its subscripts checked by the library", Checks);
    elementCount(Of, C);
  }
  Place P = firstElement(Of, C, IsOperator ? Object : &Call);
  if (isa<clang::CXXConversionDecl>(F))
    return {isSet(P)};
  if (Name.ends_with("end") || Name == "back")
    P = moved(P, elementCount(Of, C) - (Name == "back" ? 1 : 0));
  const clang::Expr *Index = splitObject(Call).second.empty()
                                 ? nullptr
                                 : splitObject(Call).second.front();
  const bool IsPure = !Index || isPure(Index);
  if (Index) {
    P = IsPure ? P : pinned(P);
    P = moved(P, subscript(Index));
  }
  if (Call.isGLValue())
    P = promoted(P);
  if (F.getOverloadedOperator() == clang::OO_Arrow) {
    if (Stmt *Through = MemberRefs.lookup(Object->IgnoreParenImpCasts()))
      MemberRefs[&Call] = Through;
  } else if (IsOperator && IsPure) {
    mention(Object, &Call, P);
  }
  // A constant valarray may give its element by value.
  return Index && !Call.isGLValue() ? load(P, Call.getType(), &Call)
                                    : pointingTo(P);
}

/// The storage of the container that has just been read as an argument.
const Variable *Lowering::copiedStorage(const Container &C) const {
  if (!C.OwnsStorage || !C.LengthOffset || !C.Element->isArithmeticType())
    return nullptr;
  for (const auto &Earlier : llvm::reverse(Current->Children))
    if (const Access *A = Earlier->as<Access>(); A && !A->At.isVariable())
      return A->At.Var && A->At.Var->Within && A->At.Var->Within->IsStorage
                 ? A->At.Var
                 : nullptr;
  return nullptr;
}

void Lowering::reallocate(const Place &Of, const Container &C,
                          const clang::Expr *E, const Remark &What,
                          const Variable *CopyOf) {
  Effect Host;
  if (CopyOf && isObject(Of)) {
    Host.CopiesFrom = CopyOf;
    Host.CopiesTo = storage(Of, C).Var;
  }
  Host.MayThrow = File.Text.HasExceptions;
  Host.IsOpaque = Host.MayFree = !isObject(Of) || Of.Var->IsRebound ||
                                 !C.OwnsStorage ||
                                 !valueType(C.Element, Context).IsPlainData;
  effect(E, What, Host);
  if (!isObject(Of)) {
    access(Of, Context.VoidPtrTy, nullptr).IsWrite = true;
    return;
  }
  storeLeaf(storage(Of, C), {}, Context.VoidPtrTy, nullptr).Frees = true;
  if (C.LengthOffset)
    store(length(Of, C), {}, Context.getSizeType(), nullptr);
}

Lowering::Value Lowering::newView(clang::QualType T, const Place &First,
                                  const Expr &Count) {
  const Place Own{&temporary(T.getUnqualifiedType())};
  if (const std::optional<Container> C = containerOf(T)) {
    storeLeaf(storage(Own, *C), pointingTo(First), Context.VoidPtrTy, nullptr);
    if (C->LengthOffset)
      store(length(Own, *C), {Count}, Context.getSizeType(), nullptr);
  }
  return pointingTo(Own);
}

/// A span of type \p T made from \p Arguments, if they are of a kind that is
/// followed.
std::optional<Lowering::Value>
Lowering::view(clang::QualType T,
               llvm::ArrayRef<const clang::Expr *> Arguments) {
  if (Arguments.empty())
    return newView(T, {}, 0);
  const clang::Expr *Source = Arguments.front();
  const clang::QualType From = Source->getType();
  if (const std::optional<Container> C = containerOf(From);
      C && Arguments.size() == 1) {
    const Place Of = place(Source);
    const Place First = firstElement(Of, *C);
    return newView(T, First, elementCount(Of, *C));
  }
  const auto *Array = Context.getAsConstantArrayType(From);
  if (!Array && pointeeOf(From).isNull())
    return std::nullopt;
  const Place First =
      Array ? decayed(place(Source), Source) : value(Source).Pointee;
  if (Arguments.size() == 1)
    return newView(T, First, Array ? Array->getSExtSize() : Expr::unknown());
  if (Arguments.back()->getType()->isIntegerType())
    return newView(T, First, subscript(Arguments.back()));
  const Place End = value(Arguments.back()).Pointee;
  return newView(T, First,
                 First.isElement() && First.Var == End.Var &&
                         First.Var->rank() == 1
                     ? End.Subscripts.back() - First.Subscripts.back()
                     : Expr::unknown());
}

Lowering::Value Lowering::constructContainer(const clang::CXXConstructExpr &E,
                                             const Container &C) {
  const llvm::ArrayRef<const clang::Expr *> Arguments(E.getArgs(),
                                                      E.getNumArgs());
  const clang::QualType T = E.getType().getUnqualifiedType();
  const Remark What =
      "constructs a " +
      quote(E.getConstructor()->getParent()->getNameAsString()) +
      ", which allocates memory";
  const bool IsView = T.isTriviallyCopyableType(Context);
  if (const std::optional<Value> View =
          IsView ? view(T, Arguments) : std::nullopt)
    return *View;
  bool IsPlain = !IsView && valueType(C.Element, Context).IsPlainData;
  for (const clang::Expr *Argument : Arguments) {
    const clang::QualType From = Argument->getType();
    if (const std::optional<Container> Moved = containerOf(From);
        Moved && Argument->isXValue() && !Moved->IsEmbedded)
      reallocate(place(Argument), *Moved, &E, What);
    else if (!isa<clang::CXXDefaultArgExpr>(Argument))
      libraryArgument(Argument, /*MayWrite=*/false);
    IsPlain &= !From->isRecordType() || containerOf(From) ||
               isSelfContained(From) || isStdComplex(From) ||
               !pointeeOf(From).isNull();
  }
  Effect Allocates;
  Allocates.MayThrow = File.Text.HasExceptions;
  Allocates.IsOpaque = !IsPlain;
  Allocates.MakesContainer = true;
  if (E.getConstructor()->isCopyConstructor())
    Allocates.CopiesFrom = copiedStorage(C);
  effect(&E, What, Allocates);
  return {};
}

std::optional<Lowering::Value>
Lowering::containerCall(const clang::CallExpr &Call) {
  const auto [Object, Arguments] = splitObject(Call);
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  if (!Object || !isLibraryCode(F))
    return std::nullopt;
  auto ContainerBehind = [](const clang::Expr *E) {
    return containerOf(E->getType()->isPointerType()
                           ? E->getType()->getPointeeType()
                           : E->getType());
  };
  std::optional<Container> C = ContainerBehind(Object);
  if (!C)
    C = ContainerBehind(Object->IgnoreImpCasts());
  if (!C)
    return std::nullopt;
  if (isContainerQuery(F))
    return containerQuery(Call, Object, *C);
  const llvm::StringRef Name = libraryName(F);
  const clang::QualType T = Call.getType();
  const Place Of = pinned(objectOf(Object, Call));
  if (Name == "swap") {
    swap(Object, Of, Arguments.front(), Arguments.front()->getType());
    return Value{};
  }
  if (Name == "at") {
    const Place First = pinned(firstElement(Of, *C));
    const Place P = promoted(moved(First, subscript(Arguments.front())));
    Effect Throws;
    Throws.MayThrow = File.Text.HasExceptions;
    effect(&Call, "calls 'at', which may throw; '[]' would not", Throws);
    return pointingTo(P);
  }
  if ((Name == "subspan" || Name == "first" || Name == "last") &&
      !Arguments.empty()) {
    const Place First = pinned(firstElement(Of, *C));
    const Expr All = elementCount(Of, *C);
    const Expr Given = subscript(Arguments.front());
    const bool HasCount = Arguments.size() > 1 &&
                          !isa<clang::CXXDefaultArgExpr>(Arguments.back());
    if (Name == "subspan")
      return newView(T, moved(First, Given),
                     HasCount ? subscript(Arguments.back()) : All - Given);
    return newView(T, moved(First, Name == "last" ? All - Given : 0), Given);
  }

  const Remark What = "calls " + quoteCallee(F.getNameAsString());
  bool IsPlain = true;
  for (const clang::Expr *Argument : Arguments) {
    const clang::QualType From = Argument->getType();
    if (const std::optional<Container> Moved = containerOf(From);
        Moved && Argument->isXValue() && !Moved->IsEmbedded)
      reallocate(place(Argument), *Moved, &Call, What);
    else
      libraryArgument(Argument, /*MayWrite=*/false);
    IsPlain &= !From->isRecordType() || containerOf(From) ||
               !pointeeOf(From).isNull() ||
               Context.hasSameUnqualifiedType(From, C->Element);
  }
  const bool Reads = llvm::cast<clang::CXXMethodDecl>(F).isConst();
  if (Reads || C->IsEmbedded) {
    const Place All = allElements(firstElement(Of, *C));
    if (Name != "fill")
      access(All, C->Element, Object);
    if (!Reads)
      access(All, C->Element, Object).IsWrite = true;
    if (Name != "fill")
      effect(&Call, What);
  } else {
    const bool Copies =
        llvm::cast<clang::CXXMethodDecl>(F).isCopyAssignmentOperator();
    reallocate(Of, *C, &Call, What + ", which may allocate memory",
               Copies ? copiedStorage(*C) : nullptr);
  }
  // What else it takes or gives may lead anywhere.
  if (!IsPlain ||
      (T->isRecordType() && !containerOf(T) && pointeeOf(T).isNull()))
    opaque(&Call, What);
  return Call.isGLValue() && containerOf(T) ? pointingTo(Of) : Value{};
}

std::optional<Lowering::Value>
Lowering::iteratorCall(const clang::CallExpr &Call) {
  const clang::FunctionDecl &F = *Call.getDirectCallee();
  const auto [Object, Arguments] = splitObject(Call);
  auto IsIterator = [](const clang::Expr *E) {
    return E->getType()->isRecordType() && !pointeeOf(E->getType()).isNull();
  };
  const clang::OverloadedOperatorKind Operator = F.getOverloadedOperator();
  if (!Object && F.isOverloadedOperator() && isLibraryCode(F) &&
      Arguments.size() == 2 && llvm::all_of(Arguments, IsIterator)) {
    for (const clang::Expr *Argument : Arguments)
      value(Argument);
    effect(&Call, "compares iterators");
    return Value{};
  }
  if (!Object || !IsIterator(Object))
    return std::nullopt;
  const bool Assigns = !llvm::cast<clang::CXXMethodDecl>(F).isConst();
  const clang::QualType T = Object->getType().getUnqualifiedType();
  const Place Home = Assigns ? place(Object) : Place{};
  // A temporary needs no place, and so `v.end() - 1` is still known to be in
  // `v`.
  const clang::Expr *Bare = Object->IgnoreImplicit();
  const Place Old = (Assigns ? load(Home, T, Object)
                             : value(Bare->isPRValue() ? Bare : Object))
                        .Pointee;
  const bool Steps =
      Operator == clang::OO_PlusPlus || Operator == clang::OO_MinusMinus;
  const bool GoesBack = Operator == clang::OO_Minus ||
                        Operator == clang::OO_MinusEqual ||
                        Operator == clang::OO_MinusMinus;
  const Place Kept =
      Assigns || (!Arguments.empty() && !isPure(Arguments.front()))
          ? pinned(Old)
          : Old;
  const Expr Distance = Steps               ? 1
                        : Arguments.empty() ? 0
                                            : subscript(Arguments.front());
  const Place New =
      moved(Assigns ? Old : Kept, GoesBack ? -Distance : Distance);
  if (Assigns) {
    store(Home, pointingTo(New), T, Object);
    return pointingTo(Call.isGLValue() ? Home : Kept);
  }
  if (libraryName(F) == "base")
    return pointingTo(materialize(pointingTo(New), Call.getType()));
  return pointingTo(Call.isGLValue() ? promoted(New) : New);
}

} // namespace looplift
