package dev.opwright.cli.launch;

import static java.lang.classfile.ClassFile.ACC_FINAL;
import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;
import static java.lang.constant.ConstantDescs.CD_Boolean;
import static java.lang.constant.ConstantDescs.CD_Character;
import static java.lang.constant.ConstantDescs.CD_Number;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_char;
import static java.lang.constant.ConstantDescs.CD_void;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.MethodTypeDesc;
import java.util.List;
import java.util.function.Consumer;

/**
 * The class that {@code LambdaMetafactory} would generate for a call site. It calls a static bridge
 * in the lambda's own class, since only that may call a private method.
 */
record LambdaClass(ClassDesc name, InvokeDynamicInstruction site) {
  private List<ClassDesc> captured() {
    return site.typeSymbol().parameterList();
  }

  private MethodTypeDesc erased() {
    return (MethodTypeDesc) site.bootstrapArgs().getFirst();
  }

  private MethodTypeDesc constructor() {
    return MethodTypeDesc.of(CD_void, captured());
  }

  /** It takes the captured values, and then the arguments of the interface's method. */
  MethodTypeDesc bridgeType() {
    return erased().insertParameterTypes(0, site.typeSymbol().parameterArray());
  }

  void bridge(CodeBuilder code) {
    var target = (DirectMethodHandleDesc) site.bootstrapArgs().get(1);
    MethodTypeDesc generic =
        ((MethodTypeDesc) site.bootstrapArgs().get(2))
            .insertParameterTypes(0, site.typeSymbol().parameterArray());
    MethodTypeDesc wanted = target.invocationType();
    if (target.kind() == DirectMethodHandleDesc.Kind.CONSTRUCTOR) {
      code.new_(target.owner()).dup();
    }
    for (int at = 0; at < generic.parameterCount(); at++) {
      CallSiteBodies.load(code, bridgeType(), at);
      convert(code, bridgeType().parameterType(at), generic.parameterType(at));
      convert(code, generic.parameterType(at), wanted.parameterType(at));
    }
    ClassDesc owner = target.owner();
    String method = target.methodName();
    MethodTypeDesc type = MethodTypeDesc.ofDescriptor(target.lookupDescriptor());
    switch (target.kind()) {
      case STATIC, INTERFACE_STATIC ->
          code.invokestatic(owner, method, type, target.isOwnerInterface());
      case VIRTUAL -> code.invokevirtual(owner, method, type);
      case INTERFACE_VIRTUAL -> code.invokeinterface(owner, method, type);
      default -> code.invokespecial(owner, method, type, target.isOwnerInterface());
    }
    if (!erased().returnType().equals(CD_void)) {
      convert(code, wanted.returnType(), erased().returnType());
    }
    code.return_(TypeKind.from(erased().returnType()));
  }

  private static void convert(CodeBuilder code, ClassDesc from, ClassDesc to) {
    if (from.equals(to)) {
      return;
    }
    if (from.isPrimitive() && to.isPrimitive()) {
      code.conversion(TypeKind.from(from).asLoadable(), TypeKind.from(to).asLoadable());
    } else if (from.isPrimitive()) {
      ClassDesc box = CallSiteBodies.boxOf(from);
      code.invokestatic(box, "valueOf", MethodTypeDesc.of(box, from));
    } else if (to.isPrimitive()) {
      boolean isChar = to.equals(CD_char) || from.equals(CD_Character);
      ClassDesc box = isChar ? CD_Character : to.equals(CD_boolean) ? CD_Boolean : CD_Number;
      ClassDesc value = isChar ? CD_char : to;
      code.checkcast(box)
          .invokevirtual(box, value.displayName() + "Value", MethodTypeDesc.of(value));
      convert(code, value, to);
    } else if (!to.equals(CD_Object)) {
      code.checkcast(to);
    }
  }

  /** Takes the captured values from the stack, and leaves the lambda. */
  void instantiate(CodeBuilder code) {
    if (captured().isEmpty()) {
      code.getstatic(name, "INSTANCE", site.typeSymbol().returnType());
    } else {
      code.invokestatic(name, "of", site.typeSymbol());
    }
  }

  byte[] build(ClassFile classFiles, Consumer<CodeBuilder> callBridge) {
    return classFiles.build(
        name,
        builder -> {
          builder.withFlags(ACC_FINAL | ACC_SYNTHETIC);
          builder.withInterfaceSymbols(site.typeSymbol().returnType());
          addConstructor(builder);
          addFactory(builder);
          builder.withMethodBody(
              site.name().stringValue(),
              erased(),
              ACC_PUBLIC,
              code -> {
                for (int at = 0; at < captured().size(); at++) {
                  code.aload(0).getfield(name, "captured" + at, captured().get(at));
                }
                for (int at = 0; at < erased().parameterCount(); at++) {
                  CallSiteBodies.load(code, erased(), at);
                }
                callBridge.accept(code);
                code.return_(TypeKind.from(erased().returnType()));
              });
        });
  }

  private void addConstructor(ClassBuilder builder) {
    for (int at = 0; at < captured().size(); at++) {
      builder.withField("captured" + at, captured().get(at), ACC_FINAL);
    }
    builder.withMethodBody(
        INIT_NAME,
        constructor(),
        0,
        code -> {
          code.aload(0).invokespecial(CD_Object, INIT_NAME, MTD_void);
          for (int at = 0; at < captured().size(); at++) {
            CallSiteBodies.load(code.aload(0), constructor(), at)
                .putfield(name, "captured" + at, captured().get(at));
          }
          code.return_();
        });
  }

  private void addFactory(ClassBuilder builder) {
    if (captured().isEmpty()) {
      ClassDesc type = site.typeSymbol().returnType();
      builder.withField("INSTANCE", type, ACC_STATIC | ACC_FINAL);
      builder.withMethodBody(
          CLASS_INIT_NAME,
          MTD_void,
          ACC_STATIC,
          code -> create(code).putstatic(name, "INSTANCE", type).return_());
    } else {
      builder.withMethodBody("of", site.typeSymbol(), ACC_STATIC, code -> create(code).areturn());
    }
  }

  private CodeBuilder create(CodeBuilder code) {
    code.new_(name).dup();
    for (int at = 0; at < captured().size(); at++) {
      CallSiteBodies.load(code, constructor(), at);
    }
    return code.invokespecial(name, INIT_NAME, constructor());
  }
}
