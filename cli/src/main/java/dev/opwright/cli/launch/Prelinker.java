package dev.opwright.cli.launch;

import static java.lang.classfile.ClassFile.ACC_PUBLIC;
import static java.lang.classfile.ClassFile.ACC_STATIC;
import static java.lang.classfile.ClassFile.ACC_SYNTHETIC;

import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeBuilder;
import java.lang.classfile.CodeElement;
import java.lang.classfile.Opcode;
import java.lang.classfile.instruction.InvokeDynamicInstruction;
import java.lang.classfile.instruction.InvokeInstruction;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.invoke.MethodType;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Replaces a class's {@code invokedynamic} instructions with plain bytecode. The JVM would generate
 * a class for each when it is first reached, which takes about a millisecond.
 */
final class Prelinker {
  private static final ClassDesc COMPARATORS = ClassDesc.of(Comparators.class.getName());

  private record Method(String name, MethodTypeDesc type, Consumer<CodeBuilder> body) {}

  private final ClassFile classFiles;
  private final ClassDesc host;
  private final String simpleName;
  private final boolean isInterface;
  private final List<Method> added = new ArrayList<>();
  private final Map<ClassDesc, byte[]> classes = new LinkedHashMap<>();

  private Prelinker(ClassFile classFiles, ClassModel model) {
    this.classFiles = classFiles;
    this.host = model.thisClass().asSymbol();
    // A nested class is Outer$Name, and a local one Outer$1Name.
    this.simpleName = host.displayName().replaceFirst(".*\\$\\d*", "");
    this.isInterface = model.flags().has(AccessFlag.INTERFACE);
  }

  /** The class itself, and one more for each of its lambdas. */
  static Map<ClassDesc, byte[]> apply(ClassFile classFiles, ClassModel model) {
    var linker = new Prelinker(classFiles, model);
    ClassTransform transform =
        ClassTransform.transformingMethodBodies(linker::replace)
            .andThen(
                ClassTransform.endHandler(
                    builder -> {
                      for (Method method : linker.added) {
                        int flags = ACC_PUBLIC | ACC_STATIC | ACC_SYNTHETIC;
                        builder.withMethodBody(method.name, method.type, flags, method.body);
                      }
                    }));
    linker.classes.put(linker.host, classFiles.transformClass(model, transform));
    return linker.classes;
  }

  private void replace(CodeBuilder code, CodeElement element) {
    if (element instanceof InvokeInstruction call && standIn(call) instanceof MethodTypeDesc type) {
      code.invokestatic(COMPARATORS, call.name().stringValue(), type);
    } else if (!(element instanceof InvokeDynamicInstruction site)) {
      code.with(element);
    } else if (site.bootstrapMethod().methodName().equals("metafactory")) {
      var lambda = new LambdaClass(host.nested("$Lambda" + added.size()), site);
      String bridge = add(lambda.bridgeType(), lambda::bridge);
      classes.put(
          lambda.name(),
          lambda.build(
              classFiles, it -> it.invokestatic(host, bridge, lambda.bridgeType(), isInterface)));
      lambda.instantiate(code);
    } else if (bodyOf(site) instanceof Consumer<CodeBuilder> body) {
      code.invokestatic(host, add(site.typeSymbol(), body), site.typeSymbol(), isInterface);
    } else {
      code.with(element);
    }
  }

  /** The type of the method of {@link Comparators} that replaces a call; null if there is none. */
  private static @Nullable MethodTypeDesc standIn(InvokeInstruction call) {
    if (!call.owner().name().equalsString("java/util/Comparator")
        && !call.owner().name().equalsString("java/util/Map$Entry")) {
      return null;
    }
    MethodTypeDesc type =
        call.opcode() == Opcode.INVOKESTATIC
            ? call.typeSymbol()
            : call.typeSymbol().insertParameterTypes(0, call.owner().asSymbol());
    boolean exists =
        Stream.of(Comparators.class.getDeclaredMethods())
            .anyMatch(
                it ->
                    call.name().equalsString(it.getName())
                        && MethodType.methodType(it.getReturnType(), it.getParameterTypes())
                            .descriptorString()
                            .equals(type.descriptorString()));
    return exists ? type : null;
  }

  private String add(MethodTypeDesc type, Consumer<CodeBuilder> body) {
    String name = "linked$" + added.size();
    added.add(new Method(name, type, body));
    return name;
  }

  /** Null for what is left to the JVM. */
  private @Nullable Consumer<CodeBuilder> bodyOf(InvokeDynamicInstruction site) {
    return switch (site.bootstrapMethod().owner().displayName() + "." + site.name().stringValue()) {
      case "SwitchBootstraps.typeSwitch", "SwitchBootstraps.enumSwitch" ->
          code -> CallSiteBodies.patternSwitch(code, site);
      case "ObjectMethods.equals" -> code -> CallSiteBodies.recordEquals(code, site);
      case "ObjectMethods.toString" ->
          code -> CallSiteBodies.recordToString(code, site, simpleName);
      case "ObjectMethods.hashCode" -> code -> CallSiteBodies.recordHashCode(code, site);
      case "StringConcatFactory.makeConcatWithConstants" ->
          code -> CallSiteBodies.concatenation(code, site);
      default -> null;
    };
  }
}
