package dev.opwright.generator.decoder;

import dev.opwright.generator.decoder.DecoderCode.Field;
import dev.opwright.generator.source.CSyntax;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Routine;
import dev.opwright.generator.text.GeneratorCode;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.generator.text.Template;
import dev.opwright.isa.Processor;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A decoder and disassembler as a header and a source file of C99, with no dependency. */
public final class CDecoder {
  private CDecoder() {}

  /** The start of public names in C: the given one, or else one made from the description's. */
  public static String prefix(Processor processor, @Nullable String name) {
    if (name != null && !name.matches("[A-Za-z]\\w*")) {
      throw GeneratorCode.BAD_NAME.refusal(
          "`" + name + "` cannot start a name",
          "start with a letter, and use only letters, digits and `_`");
    }
    return name == null ? Identifiers.snake(processor.description().name(), "isa") : name;
  }

  /** The two files, by their names. */
  public static Map<String, String> generate(Processor processor, @Nullable String name) {
    String prefix = prefix(processor, name);
    String upper = prefix.toUpperCase(Locale.ROOT);
    var syntax = new CSyntax(prefix);
    DecoderCode code = DecoderCode.of(processor, syntax);
    var declarations = new StringBuilder();
    var accessors = new StringBuilder();
    if (!code.keys().isEmpty()) {
      var keys =
          Map.of(
              "prefix",
              prefix,
              "keys",
              DecoderCode.declare(upper + "_KEY_%s = %s,", code.keys(), 1));
      declarations.append(Template.bundled("c/keys-header.txt").fill(keys));
      accessors.append(Template.bundled("c/keys-source.txt").fill(keys));
    }
    for (DecoderCode.Accessor accessor : code.accessors()) {
      String head =
          "int64_t %s_%s(const %1$s_instruction *d)"
              .formatted(
                  prefix, accessor.name().replaceAll("[A-Z]", "_$0").toLowerCase(Locale.ROOT));
      declarations.append("\n// " + Identifiers.comment(accessor.comment()) + "\n" + head + ";\n");
      accessors.append("\n" + head + " {\n  return (int64_t) " + accessor.value() + ";\n}\n");
    }
    Map<String, String> values = code.variables(processor, "c");
    values.put("prefix", prefix);
    values.put("PREFIX", upper);
    values.put("kinds", DecoderCode.declare(upper + "_KIND_%s = %s,", code.kinds(), 0));
    values.put("declarations", declarations.toString());
    values.put("accessors", accessors.toString());
    String entryPoints = Template.bundled("c/entry-points.txt").fill(values);
    List<Routine> routines = code.unit().reachedFrom(entryPoints);
    values.put("fields", fields(syntax, code.allFields()));
    values.put("entry_points", entryPoints);
    values.put(
        "prototypes", routines.stream().map(it -> it.head() + ";\n").collect(Collectors.joining()));
    String definitions = Routine.definitions(routines);
    values.put("definitions", definitions);
    boolean printsFloats = definitions.contains("snprintf(");
    values.put("includes", printsFloats ? Template.bundled("c/float-includes.txt").text() : "");
    return new TreeMap<>(
        Map.of(
            prefix + "_decoder.h", Template.bundled("c/header.txt").fill(values),
            prefix + "_decoder.c", Template.bundled("c/source.txt").fill(values)));
  }

  private static String fields(Language language, List<Field> fields) {
    var out = new StringBuilder();
    for (Field field : fields) {
      out.append(language.type(field.type())).append(field.name());
      out.append(field.count() == 0 ? "" : "[" + field.count() + "]").append(";\n");
    }
    return out.toString();
  }
}
