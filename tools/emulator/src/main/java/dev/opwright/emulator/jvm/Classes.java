package dev.opwright.emulator.jvm;

import static java.lang.constant.ConstantDescs.CD_Class;
import static java.lang.constant.ConstantDescs.CD_MethodHandles;
import static java.lang.constant.ConstantDescs.CD_MethodHandles_Lookup;
import static java.lang.constant.ConstantDescs.CD_Object;
import static java.lang.constant.ConstantDescs.CD_String;
import static java.lang.constant.ConstantDescs.CLASS_INIT_NAME;
import static java.lang.constant.ConstantDescs.DEFAULT_NAME;
import static java.lang.constant.ConstantDescs.INIT_NAME;
import static java.lang.constant.ConstantDescs.MTD_void;

import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.behaviour.FloatOperation;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.attribute.CodeAttribute;
import java.lang.classfile.constantpool.FieldRefEntry;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Builds one hidden class with a method {@code run}, which may use objects as constants. */
final class Classes {
  /** HotSpot leaves a longer method to its own interpreter for ever. */
  static final int MAX_METHOD_BYTES = 8000;

  static final ClassDesc CORE = describe(Core.class);
  static final ClassDesc SPACE = describe(Space.class);
  static final ClassDesc INTRINSICS = describe(Intrinsics.class);

  /** No method at all can be longer. */
  static final int MAX_CODE_BYTES = 0xFFFF;

  /** A method that would be too long to be compiled, or to be written at all. */
  static final class TooLong extends RuntimeException {
    final int bytes;

    TooLong(int bytes) {
      super(null, null, false, false);
      this.bytes = bytes;
    }
  }

  private final ClassDesc self;
  private final List<Object> constants = new ArrayList<>();

  private final List<FieldRefEntry> fields = new ArrayList<>();
  private final Map<FloatOperation, QuickFloats> floats = new IdentityHashMap<>();

  Classes(String name) {
    self = ClassDesc.of(Classes.class.getPackageName(), name);
  }

  static ClassDesc describe(Class<?> type) {
    return ClassDesc.ofDescriptor(type.descriptorString());
  }

  /** A space's own class is out of this package's reach. */
  private static ClassDesc typeOf(Object constant) {
    return constant instanceof Space ? SPACE : describe(constant.getClass());
  }

  /** Pushes an object from a static final field, so that the JVM's compilers see through it. */
  void push(CodeBuilder code, Object constant) {
    int index = 0;
    while (index < constants.size() && constants.get(index) != constant) {
      index++;
    }
    if (index == constants.size()) {
      constants.add(constant);
      fields.add(
          code.constantPool().fieldRefEntry(self, Integer.toString(index), typeOf(constant)));
    }
    code.getstatic(fields.get(index));
  }

  /** One constant serves all the uses of an operation. */
  QuickFloats quickFloats(FloatOperation operation) {
    return floats.computeIfAbsent(operation, QuickFloats::new);
  }

  /** Defines the class and makes its one instance. */
  <T> T define(Class<T> parent, MethodTypeDesc type, Consumer<CodeBuilder> body) {
    byte[] bytes;
    try {
      bytes = build(describe(parent), type, body);
    } catch (IllegalArgumentException | StackOverflowError _) {
      // So the class file's writer reports each of the format's limits.
      throw new TooLong(MAX_CODE_BYTES);
    }
    return load(parent, bytes);
  }

  private byte[] build(ClassDesc base, MethodTypeDesc type, Consumer<CodeBuilder> body) {
    return ClassFile.of()
        .build(
            self,
            builder -> {
              builder.withSuperclass(base).withFlags(ClassFile.ACC_FINAL);
              builder.withMethodBody("run", type, ClassFile.ACC_PUBLIC, body);
              builder.withMethodBody(
                  INIT_NAME,
                  MTD_void,
                  ClassFile.ACC_PUBLIC,
                  code -> code.aload(0).invokespecial(base, INIT_NAME, MTD_void).return_());
              for (int index = 0; index < constants.size(); index++) {
                builder.withField(
                    Integer.toString(index),
                    typeOf(constants.get(index)),
                    ClassFile.ACC_STATIC | ClassFile.ACC_FINAL);
              }
              builder.withMethodBody(
                  CLASS_INIT_NAME, MTD_void, ClassFile.ACC_STATIC, this::setConstants);
            });
  }

  private <T> T load(Class<T> parent, byte[] bytes) {
    if (bytes.length >= MAX_METHOD_BYTES
        && ClassFile.of().parse(bytes).methods().getFirst().code().orElseThrow()
            instanceof CodeAttribute run
        && run.codeLength() >= MAX_METHOD_BYTES) {
      throw new TooLong(run.codeLength());
    }
    try {
      Class<?> defined =
          MethodHandles.lookup()
              .defineHiddenClassWithClassData(bytes, constants.toArray(), true)
              .lookupClass();
      return parent.cast(defined.getDeclaredConstructor().newInstance());
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot load generated code", e);
    }
  }

  private void setConstants(CodeBuilder code) {
    code.invokestatic(CD_MethodHandles, "lookup", MethodTypeDesc.of(CD_MethodHandles_Lookup))
        .ldc(DEFAULT_NAME)
        .ldc(CD_Object)
        .invokestatic(
            CD_MethodHandles,
            "classData",
            MethodTypeDesc.of(CD_Object, CD_MethodHandles_Lookup, CD_String, CD_Class))
        .checkcast(CD_Object.arrayType())
        .astore(0);
    for (int index = 0; index < constants.size(); index++) {
      FieldRefEntry field = fields.get(index);
      code.aload(0).loadConstant(index).aaload().checkcast(field.typeSymbol()).putstatic(field);
    }
    code.return_();
  }
}
