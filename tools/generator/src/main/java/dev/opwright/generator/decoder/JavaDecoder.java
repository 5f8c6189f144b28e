package dev.opwright.generator.decoder;

import dev.opwright.generator.decoder.DecoderCode.Field;
import dev.opwright.generator.source.JavaSyntax;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A decoder and disassembler as one class of Java 11, with no dependency. */
public final class JavaDecoder {
  /** The names that the class itself uses for other types. */
  private static final Set<String> TAKEN =
      Set.of(
          """
          Kind Key String StringBuilder Math Long Double Float Override Objects VarHandle \
          MethodHandles ByteOrder var record yield sealed permits\
          """
              .split(" "));

  private static final String CONSTANT = "public static final int %s = %s;";

  private JavaDecoder() {}

  /**
   * The source, by its path.
   *
   * @param javaPackage empty for none
   * @param name the class; null for one named after the description
   */
  public static Map<String, String> generate(
      Processor processor, String javaPackage, @Nullable String name) {
    String described = Identifiers.snake(processor.description().name(), "isa");
    String className = name == null ? Identifiers.capitalised(described) + "Decoder" : name;
    JavaSyntax.checkName(className, "class");
    if (className.contains(".") || TAKEN.contains(className)) {
      throw GeneratorCode.BAD_NAME.refusal(
          "`" + className + "` cannot name the decoder",
          "give a simple name such as MyDecoder, and the package apart from it");
    }
    if (!javaPackage.isEmpty()) {
      JavaSyntax.checkName(javaPackage, "package");
    }
    DecoderCode code = DecoderCode.of(processor, new JavaSyntax());
    var members = new StringBuilder();
    if (!code.keys().isEmpty()) {
      members.append(
          Template.bundled("java/keys.txt")
              .fill(Map.of("keys", DecoderCode.declare(CONSTANT, code.keys(), 1))));
    }
    for (DecoderCode.Accessor accessor : code.accessors()) {
      members.append(
          "\n// %s\npublic long %s() {\n  return %s;\n}\n"
              .formatted(
                  Identifiers.comment(accessor.comment()), accessor.name(), accessor.value()));
    }
    Map<String, String> values = code.variables(processor, "java");
    values.put("package", javaPackage.isEmpty() ? "" : "package " + javaPackage + ";\n\n");
    values.put("class", className);
    values.put("kinds", DecoderCode.declare(CONSTANT, code.kinds(), 0));
    values.put("fields", fields(code.allFields()));
    values.put("members", members.toString());
    Template frame = Template.bundled("java/decoder.txt");
    values.put("methods", JavaSyntax.methods(code.unit(), frame.text() + members));
    String folder = javaPackage.isEmpty() ? "" : javaPackage.replace('.', '/') + "/";
    return Map.of(folder + className + ".java", frame.fill(values));
  }

  static String fields(List<Field> fields) {
    var out = new StringBuilder();
    for (Field field : fields) {
      String form =
          field.count() == 0 ? "private %s %s;\n" : "private final %s[] %s = new %1$s[%s];\n";
      out.append(
          form.formatted(new JavaSyntax().type(field.type()).strip(), field.name(), field.count()));
    }
    return out.toString();
  }
}
