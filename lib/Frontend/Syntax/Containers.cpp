#include "Containers.h"
#include "Library.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"

using namespace clang;

namespace looplift {

QualType storedType(const FieldDecl &F) {
  const QualType T = F.getType();
  return T->isReferenceType()
             ? F.getASTContext().getPointerType(T.getNonReferenceType())
             : T;
}

const RecordDecl *definitionOf(QualType T) {
  const RecordDecl *Record =
      T.isNull() || T->isDependentType() ? nullptr : T->getAsRecordDecl();
  return Record ? Record->getDefinition() : nullptr;
}

static const ClassTemplateSpecializationDecl *libraryClass(QualType T) {
  const auto *Class =
      dyn_cast_or_null<ClassTemplateSpecializationDecl>(definitionOf(T));
  return Class && isLibraryCode(*Class) &&
                 Class->getTemplateArgs().size() > 0 &&
                 Class->getTemplateArgs()[0].getKind() == TemplateArgument::Type
             ? Class
             : nullptr;
}

static void
visitFields(const RecordDecl &Record, int64_t Start,
            llvm::function_ref<void(const FieldDecl &, int64_t)> Visit) {
  const ASTContext &Context = Record.getASTContext();
  const ASTRecordLayout &Layout = Context.getASTRecordLayout(&Record);
  if (const auto *Class = dyn_cast<CXXRecordDecl>(&Record))
    for (const CXXBaseSpecifier &Base : Class->bases())
      if (const CXXRecordDecl *Part = Base.getType()->getAsCXXRecordDecl();
          !Base.isVirtual())
        visitFields(*Part,
                    Start + Layout.getBaseClassOffset(Part).getQuantity(),
                    Visit);
  for (const FieldDecl *Field : Record.fields())
    Visit(*Field,
          Start + static_cast<int64_t>(
                      Layout.getFieldOffset(Field->getFieldIndex()) / 8));
}

void forEachField(const RecordDecl &Record,
                  llvm::function_ref<void(const FieldDecl &, int64_t)> Visit) {
  visitFields(Record, 0, Visit);
}

/// Calls \p Visit on the scalars in \p Record, at any depth, with their
/// offsets.
static void forEachScalar(const RecordDecl &Record, int64_t Start,
                          llvm::function_ref<void(QualType, int64_t)> Visit) {
  visitFields(Record, Start, [&](const FieldDecl &Field, int64_t Offset) {
    if (const RecordDecl *Inner = definitionOf(Field.getType()))
      forEachScalar(*Inner, Offset, Visit);
    else
      Visit(Field.getType(), Offset);
  });
}

std::optional<Container> containerOf(QualType T) {
  const ClassTemplateSpecializationDecl *Class = libraryClass(T);
  if (!Class || !Class->isInStdNamespace() || isBitVector(T))
    return std::nullopt;
  const ASTContext &Context = Class->getASTContext();
  const StringRef Name = Class->getName();
  const TemplateArgumentList &Arguments = Class->getTemplateArgs();
  Container C;
  C.Element = Arguments[0].getAsType();
  C.Accessor = "data";
  if (Name == "array" || Name == "span")
    if (const llvm::APSInt &Length = Arguments[1].getAsIntegral();
        !Length.isAllOnes())
      C.FixedLength = Length.getExtValue();
  if (Name == "array") {
    C.IsEmbedded = true;
    return C.FixedLength > 0 ? std::optional(C) : std::nullopt;
  }
  const bool IsPointer = Name == "unique_ptr" || Name == "shared_ptr";
  if (IsPointer) {
    C.Accessor = "get";
    if (const ArrayType *Array = Context.getAsIncompleteArrayType(C.Element))
      C.Element = Array->getElementType();
  } else if (Name == "initializer_list") {
    C.Accessor = "begin";
  } else if (Name == "valarray") {
    C.Accessor = "";
  } else if (Name != "vector" && Name != "span") {
    return std::nullopt;
  }
  // A deleter of the user's may belong to memory that is not its own.
  C.OwnsStorage =
      Name == "vector" || Name == "valarray" ||
      (Name == "unique_ptr" && libraryClass(Arguments[1].getAsType()));
  std::vector<int64_t> Pointers;
  std::vector<int64_t> Counts;
  forEachScalar(*Class, 0, [&](QualType Field, int64_t Offset) {
    if (Field->isPointerType() &&
        Context.hasSameUnqualifiedType(Field->getPointeeType(), C.Element))
      Pointers.push_back(Offset);
    else if (Context.hasSameType(Field, Context.getSizeType()))
      Counts.push_back(Offset);
  });
  if (Pointers.empty() || C.Element->isIncompleteType())
    return std::nullopt;
  C.DataOffset = Pointers.front();
  if (IsPointer || C.FixedLength)
    return C;
  C.LengthIsEnd = Pointers.size() > 1;
  if (!C.LengthIsEnd && Counts.empty())
    return std::nullopt;
  C.LengthOffset = C.LengthIsEnd ? Pointers[1] : Counts.front();
  return C;
}

QualType pointeeOf(QualType T) {
  const ClassTemplateSpecializationDecl *Class = libraryClass(T);
  if (Class && (Class->getName() == "__normal_iterator" ||
                Class->getName() == "__wrap_iter"))
    T = Class->getTemplateArgs()[0].getAsType();
  return T->isPointerType() ? T->getPointeeType() : QualType();
}

bool isContainerQuery(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (!Method || !isLibraryCode(F))
    return false;
  const QualType Class(Method->getParent()->getTypeForDecl(), 0);
  // shared_ptr inherits its accessors.
  if (!containerOf(Class) &&
      !Method->getParent()->getName().starts_with("__shared_ptr"))
    return false;
  if (F.getOverloadedOperator() == OO_Subscript)
    return F.getParamDecl(0)->getType()->isIntegerType();
  return F.getNumParams() == 0 &&
         (F.getOverloadedOperator() == OO_Star ||
          F.getOverloadedOperator() == OO_Arrow || isa<CXXConversionDecl>(F) ||
          llvm::is_contained({"data", "get", "size", "empty", "begin", "end",
                              "cbegin", "cend", "front", "back"},
                             libraryName(F)));
}

bool isStdComplex(QualType T) {
  const ClassTemplateSpecializationDecl *Class = libraryClass(T);
  return Class && Class->getName() == "complex";
}

bool isBitVector(QualType T) {
  const ClassTemplateSpecializationDecl *Class = libraryClass(T);
  return Class && Class->getName() == "vector" &&
         Class->getTemplateArgs()[0].getAsType()->isBooleanType();
}

bool isObjectType(QualType T) {
  const RecordDecl *Record = definitionOf(T);
  if (!Record || Record->isUnion() || Record->isInvalidDecl() ||
      T.isVolatileQualified())
    return false;
  if (!isLibraryCode(*Record) || containerOf(T))
    return true;
  return Record->getIdentifier() &&
         llvm::is_contained({"pair", "tuple", "reference_wrapper", "plus",
                             "minus", "multiplies", "divides", "less",
                             "greater"},
                            Record->getName());
}

bool hasStaticMember(QualType T) {
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(
      definitionOf(QualType(T->getBaseElementTypeUnsafe(), 0)));
  return Class &&
         (llvm::any_of(Class->decls(), llvm::IsaPred<VarDecl>) ||
          llvm::any_of(Class->fields(),
                       [](const FieldDecl *F) {
                         return hasStaticMember(F->getType());
                       }) ||
          llvm::any_of(Class->bases(), [](const CXXBaseSpecifier &Base) {
            return hasStaticMember(Base.getType());
          }));
}

bool holdsAddress(QualType T) {
  if (T->isArrayType())
    return holdsAddress(T->getAsArrayTypeUnsafe()->getElementType());
  const RecordDecl *Record = definitionOf(T);
  bool Found = T->isPointerType() || T->isReferenceType();
  if (Record && !Record->isInvalidDecl())
    forEachField(*Record, [&](const FieldDecl &Field, int64_t) {
      Found |= holdsAddress(Field.getType());
    });
  return Found;
}

bool hasPlainDestructor(QualType T) {
  const CXXRecordDecl *Class =
      T.getNonReferenceType()->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!Class || Class->hasTrivialDestructor() || isSelfContained(T))
    return true;
  if (const std::optional<Container> C = containerOf(T))
    return (C->OwnsStorage || C->IsEmbedded) && hasPlainDestructor(C->Element);
  const CXXDestructorDecl *Destructor = Class->getDestructor();
  return (!Destructor || !Destructor->isUserProvided() ||
          Destructor->hasTrivialBody()) &&
         llvm::all_of(Class->bases(),
                      [](const CXXBaseSpecifier &Base) {
                        return hasPlainDestructor(Base.getType());
                      }) &&
         llvm::all_of(Class->fields(), [](const FieldDecl *F) {
           return F->getType()->isReferenceType() ||
                  hasPlainDestructor(F->getType());
         });
}

bool holdsArray(QualType T) {
  const RecordDecl *Record = T->getAsRecordDecl();
  bool Found = T->isArrayType();
  if (Record && Record->getDefinition() && !isSelfContained(T))
    forEachField(*Record->getDefinition(), [&](const FieldDecl &F, int64_t) {
      Found |= holdsArray(F.getType());
    });
  return Found;
}

} // namespace looplift
