package dev.opwright.cli.launch;

import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CD_boolean;
import static java.lang.constant.ConstantDescs.CD_byte;
import static java.lang.constant.ConstantDescs.CD_int;
import static java.lang.constant.ConstantDescs.CD_short;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import java.lang.classfile.CodeBuilder;
import java.lang.classfile.Label;
import java.lang.classfile.TypeKind;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDesc;
import java.lang.constant.DirectMethodHandleDesc;
import java.lang.constant.DynamicConstantDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Iterator;
import java.util.List;

/** Static methods that do what the JDK's bootstrap methods specify for a call site. */
final class CallSiteBodies {
  private static final ClassDesc OBJECTS = ClassDesc.of("java.util.Objects");
  private static final ClassDesc BUILDER = ClassDesc.of("java.lang.StringBuilder");
  private static final MethodTypeDesc EQUALS = MethodTypeDesc.of(CD_boolean, CD_Object, CD_Object);

  private CallSiteBodies() {}

  /**
   * Gives the first label that fits, from a given one on; -1 for null, and their number if none.
   */
  static void patternSwitch(CodeBuilder code, InvokeDynamicInstruction site) {
    if (site.typeSymbol().parameterType(0).isPrimitive()) {
      // A record's primitive component fits every pattern for it.
      code.iload(code.parameterSlot(1)).ireturn();
      return;
    }
    Label present = code.newLabel();
    code.aload(0).ifnonnull(present).iconst_m1().ireturn().labelBinding(present);
    List<ConstantDesc> labels = site.bootstrapArgs();
    for (int at = 0; at < labels.size(); at++) {
      Label next = code.newLabel();
      code.aload(0);
      switch (labels.get(at)) {
        case ClassDesc type -> code.instanceOf(type).ifeq(next);
        case String name when site.name().equalsString("enumSwitch") -> {
          ClassDesc type = site.typeSymbol().parameterType(0);
          code.getstatic(type, name, type).if_acmpne(next);
        }
        case String text -> code.ldc(text).invokestatic(OBJECTS, "equals", EQUALS).ifeq(next);
        case DynamicConstantDesc<?> label when resolved(label) instanceof Class<?> primitive ->
            code.instanceOf(boxOf(ClassDesc.ofDescriptor(primitive.descriptorString()))).ifeq(next);
        case DynamicConstantDesc<?> label when resolved(label) instanceof Enum.EnumDesc<?> it ->
            code.getstatic(it.constantType(), it.constantName(), it.constantType()).if_acmpne(next);
        case ConstantDesc other -> throw new IllegalArgumentException("a case label " + other);
      }
      code.iload(1).loadConstant(at).if_icmpgt(next).loadConstant(at).ireturn().labelBinding(next);
    }
    code.loadConstant(labels.size()).ireturn();
  }

  private static Object resolved(DynamicConstantDesc<?> label) {
    try {
      return label.resolveConstantDesc(MethodHandles.lookup());
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(e);
    }
  }

  static void recordEquals(CodeBuilder code, InvokeDynamicInstruction site) {
    ClassDesc owner = site.typeSymbol().parameterType(0);
    Label same = code.newLabel();
    Label differs = code.newLabel();
    code.aload(0).aload(1).if_acmpeq(same).aload(1).instanceOf(owner).ifeq(differs);
    code.aload(1).checkcast(owner).astore(1);
    List<DirectMethodHandleDesc> fields = fieldsOf(site);
    // Primitives are the quickest to compare.
    for (boolean primitives : new boolean[] {true, false}) {
      for (DirectMethodHandleDesc field : fields) {
        ClassDesc type = field.invocationType().returnType();
        if (type.isPrimitive() != primitives) {
          continue;
        }
        code.aload(0).getfield(owner, field.methodName(), type);
        code.aload(1).getfield(owner, field.methodName(), type);
        switch (TypeKind.from(type).asLoadable()) {
          case REFERENCE -> code.invokestatic(OBJECTS, "equals", EQUALS).ifeq(differs);
          case INT -> code.if_icmpne(differs);
          case LONG -> code.lcmp().ifne(differs);
          default ->
              code.invokestatic(boxOf(type), "compare", MethodTypeDesc.of(CD_int, type, type))
                  .ifne(differs);
        }
      }
    }
    code.labelBinding(same).iconst_1().ireturn().labelBinding(differs).iconst_0().ireturn();
  }

  /** The JDK's own values, so that hash tables keep the order that the tests see. */
  static void recordHashCode(CodeBuilder code, InvokeDynamicInstruction site) {
    code.iconst_0();
    for (DirectMethodHandleDesc field : fieldsOf(site)) {
      ClassDesc type = field.invocationType().returnType();
      code.bipush(31).imul().aload(0).getfield(field.owner(), field.methodName(), type);
      if (!type.isPrimitive()) {
        code.invokestatic(OBJECTS, "hashCode", MethodTypeDesc.of(CD_int, CD_Object));
      } else if (!type.equals(CD_int)) {
        code.invokestatic(boxOf(type), "hashCode", MethodTypeDesc.of(CD_int, type));
      }
      code.iadd();
    }
    code.ireturn();
  }

  static void recordToString(CodeBuilder code, InvokeDynamicInstruction site, String name) {
    code.new_(BUILDER).dup().invokespecial(BUILDER, INIT_NAME, MTD_void);
    append(code.ldc(name + "["), CD_String);
    String separator = "";
    for (DirectMethodHandleDesc field : fieldsOf(site)) {
      ClassDesc type = field.invocationType().returnType();
      append(code.ldc(separator + field.methodName() + "="), CD_String);
      append(code.aload(0).getfield(field.owner(), field.methodName(), type), type);
      separator = ", ";
    }
    append(code.ldc("]"), CD_String);
    code.invokevirtual(BUILDER, "toString", MethodTypeDesc.of(CD_String)).areturn();
  }

  private static List<DirectMethodHandleDesc> fieldsOf(InvokeDynamicInstruction site) {
    return site.bootstrapArgs().stream().skip(2).map(DirectMethodHandleDesc.class::cast).toList();
  }

  /** In the recipe, U+0001 stands for the next argument, and U+0002 for the next constant. */
  static void concatenation(CodeBuilder code, InvokeDynamicInstruction site) {
    Iterator<ConstantDesc> constants = site.bootstrapArgs().iterator();
    String recipe = (String) constants.next();
    code.new_(BUILDER).dup().invokespecial(BUILDER, INIT_NAME, MTD_void);
    int argument = 0;
    for (String piece : recipe.splitWithDelimiters("[\\x01\\x02]", 0)) {
      if (piece.equals("\1")) {
        ClassDesc type = site.typeSymbol().parameterType(argument);
        load(code, site.typeSymbol(), argument++);
        append(code, type);
      } else if (!piece.isEmpty()) {
        append(code.ldc(piece.equals("\2") ? constants.next() : piece), CD_String);
      }
    }
    code.invokevirtual(BUILDER, "toString", MethodTypeDesc.of(CD_String)).areturn();
  }

  private static void append(CodeBuilder code, ClassDesc type) {
    boolean narrow = type.equals(CD_byte) || type.equals(CD_short);
    ClassDesc taken =
        narrow ? CD_int : type.isPrimitive() || type.equals(CD_String) ? type : CD_Object;
    code.invokevirtual(BUILDER, "append", MethodTypeDesc.of(BUILDER, taken));
  }

  static CodeBuilder load(CodeBuilder code, MethodTypeDesc method, int parameter) {
    return code.loadLocal(
        TypeKind.from(method.parameterType(parameter)), code.parameterSlot(parameter));
  }

  static ClassDesc boxOf(ClassDesc primitive) {
    Class<?> type = Class.forPrimitiveName(primitive.displayName());
    return ClassDesc.of(MethodType.methodType(type).wrap().returnType().getName());
  }
}
