package dev.opwright.generator.llvm;

import dev.opwright.assembler.Dialect;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.stream.Stream;

/** The C++ tables of options, of the description's directives, and of its extensions. */
record DirectiveTables(Processor processor, CppTables cpp) {
  void write() {
    Description.Assembly assembly = processor.description().assembly();
    var off = Dialect.of(processor).optionsOff(processor);
    cpp.export(
        "OptionDesc",
        "Options",
        assembly.options().stream()
            .map(
                it ->
                    CppTables.row(
                        cpp.string(it.name()),
                        cpp.string(it.on()),
                        cpp.string(it.off()),
                        off.contains(it.name()),
                        processor.matcher().dependsOn(it.name())))
            .toList());
    cpp.export(
        "DirectiveDesc", "Directives", assembly.directives().stream().map(this::row).toList());
    var names = new LinkedHashSet<String>();
    for (String key : List.of("extensions", "implied", "rivals", "switches")) {
      List<String> texts = gnu().texts(key);
      for (int at = 0; at < texts.size(); at += 2) {
        names.add(texts.get(at));
      }
    }
    cpp.export("ExtensionDesc", "Extensions", names.stream().map(this::extension).toList());
  }

  /** The initialiser of the {@code ArchitectureDesc}. */
  String architecture() {
    return CppTables.row(
        Stream.of(
                "architecture",
                "architecture_option",
                "architecture_tags",
                "other_tags",
                "other_extensions")
            .map(key -> cpp.string(String.join(" ", gnu().texts(key))))
            .toArray());
  }

  /** Whether {@code .} in an instruction is the address after it. */
  boolean dotIsNext() {
    return gnu().text("dot", "").equals("next");
  }

  private Section gnu() {
    return Dialect.of(processor) == Dialect.GNU
        ? processor.description().section("gnu")
        : Section.EMPTY;
  }

  private String row(Description.Directive directive) {
    String effect =
        switch (directive.effect()) {
          // Literals are refused, so the pool is always empty.
          case NONE, POOL -> "None";
          case FUNCTION -> "Function";
          case STATEMENT -> "Statement";
          case ERROR -> "Error";
          case NICKNAME, FORGET -> "Unsupported";
        };
    return CppTables.row(
        cpp.string(directive.spelling()), "DirectiveDesc::" + effect, cpp.string(directive.text()));
  }

  private String extension(String name) {
    return CppTables.row(
        cpp.string(name),
        paired("extensions", name),
        paired("rivals", name),
        paired("implied", name),
        paired("switches", name));
  }

  /** The string that follows a name, in a key of pairs. */
  private String paired(String key, String name) {
    List<String> texts = gnu().texts(key);
    String found = "";
    for (int at = 0; at + 1 < texts.size(); at += 2) {
      found = texts.get(at).equals(name) ? texts.get(at + 1) : found;
    }
    return cpp.string(found);
  }
}
