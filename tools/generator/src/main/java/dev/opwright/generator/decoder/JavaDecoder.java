package dev.opwright.generator.decoder;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.generator.decoder.DecoderCode.Constant;
import dev.opwright.generator.decoder.DecoderCode.Field;
import dev.opwright.generator.source.JavaSyntax;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import java.util.ArrayList;
import java.util.HashMap;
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
      throw new Refusal(
          Diagnostic.ofBuild(GeneratorCode.BAD_NAME, "`" + className + "` cannot name the decoder")
              .withHelp("give a simple name such as MyDecoder, and the package apart from it"));
    }
    if (!javaPackage.isEmpty()) {
      JavaSyntax.checkName(javaPackage, "package");
    }
    DecoderCode code = DecoderCode.of(processor, new JavaSyntax());
    var members = new StringBuilder();
    if (!code.keys().isEmpty()) {
      members.append(
          Template.bundled("java/keys.txt").fill(Map.of("keys", constants(code.keys(), 1))));
    }
    for (DecoderCode.Accessor accessor : code.accessors()) {
      members.append(
          "\n// %s\npublic long %s() {\n  return %s;\n}\n"
              .formatted(
                  Identifiers.comment(accessor.comment()), accessor.name(), accessor.value()));
    }
    boolean oneWord = code.windowWords() == 1;
    var fields = new ArrayList<>(code.fields());
    fields.addFirst(new Field(Type.LONG, "window", oneWord ? 0 : code.windowWords()));
    var values = new HashMap<String, String>();
    values.put("description", Identifiers.comment(processor.description().name()));
    values.put("package", javaPackage.isEmpty() ? "" : "package " + javaPackage + ";\n\n");
    values.put("class", className);
    values.put("max_length", Integer.toString(code.maxBytes()));
    values.put("max_available", Integer.toString(code.maxAvailable()));
    values.put("kinds", constants(code.kinds(), 0));
    values.put("fields", fields(fields));
    values.put("members", members.toString());
    values.put(
        "load", Template.bundled(oneWord ? "java/load-short.txt" : "java/load-long.txt").text());
    String table = Template.bundled("java/table.txt").fill(Map.of("rows", code.table()));
    values.put("table", code.table().isEmpty() ? "" : table);
    Template frame = Template.bundled("java/decoder.txt");
    values.put("methods", JavaSyntax.methods(code.unit(), frame.text() + members));
    String folder = javaPackage.isEmpty() ? "" : javaPackage.replace('.', '/') + "/";
    return Map.of(folder + className + ".java", frame.fill(values));
  }

  private static String constants(List<Constant> constants, int first) {
    var out = new StringBuilder();
    for (int at = 0; at < constants.size(); at++) {
      Constant constant = constants.get(at);
      out.append(
          "public static final int %s = %s; // %s"
              .formatted(constant.name(), first + at, Identifiers.comment(constant.comment()))
              .strip());
      out.append('\n');
    }
    return out.toString();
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
