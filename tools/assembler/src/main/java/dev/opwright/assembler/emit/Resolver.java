package dev.opwright.assembler.emit;

import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.decide.PlacedFragment;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Evaluator;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Fixup;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.model.BitField;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Gives the final values of expressions and instructions, and reports why one has none. */
public final class Resolver {
  /** Each suggestion looks at every name, so only the first unknown names get one. */
  private static final int MAX_SUGGESTIONS = 20;

  private static final int MAX_REGISTERS_LISTED = 80;

  private final Layout layout;
  private final Evaluator evaluator;
  private final List<Diagnostic> warnings = new ArrayList<>();
  private final long[] scratch = new long[1];
  private int suggestions;

  Resolver(Layout layout) {
    this.layout = layout;
    this.evaluator = layout.evaluator;
  }

  /** The value; zero after a finding, which {@link #succeeded} tells. */
  long value(Text place, Expression expression) {
    long value = evaluator.evaluate(expression);
    if (evaluator.isFinal()) {
      return value;
    } else if (evaluator.hasValue() && layout.regions.isFloating()) {
      layout.findings.add(
          place.finding(
              AsmCode.BAD_REGION,
              "this is an address in a section that is discarded or not loaded"));
    } else if (evaluator.hasValue()) {
      layout.findings.add(
          place
              .finding(AsmCode.BAD_REGION, "this is an address in a section that is not loaded")
              .withHelp("give that section the flag `a`, as in `.section NAME, \"a\"`"));
    }
    if (evaluator.fault() instanceof String fault) {
      layout.findings.add(place.finding(AsmCode.OUT_OF_RANGE, fault));
    }
    reportUnknown(place, expression);
    return 0;
  }

  boolean succeeded() {
    return evaluator.hasValue();
  }

  void checkConstant(Binding name, Text place, Expression definition) {
    String fault = evaluator.faultOf(name);
    if (fault != null) {
      layout.findings.add(
          place.finding(fault.contains("itself") ? AsmCode.CIRCULAR : AsmCode.OUT_OF_RANGE, fault));
    } else if (!evaluator.hasValue()) {
      reportUnknown(place, definition);
    }
  }

  void reportUnknown(Text statement, Expression expression) {
    report(statement, expression, this::unknown);
  }

  /** The same for a statement of a test, where a register or a flag may have been meant. */
  void reportUnknownInTest(Text statement, Expression expression) {
    report(statement, expression, this::unknownInTest);
  }

  private void report(
      Text statement, Expression expression, BiFunction<Text, Binding, Diagnostic> finding) {
    expression.forEachUse(
        use -> {
          Binding name = layout.binding(use.name());
          if (!name.resolved().isDefined()) {
            layout.findings.add(finding.apply(use.place(statement), name));
          }
        });
  }

  private Diagnostic unknownInTest(Text place, Binding name) {
    String help = suggestion(place.toString(), name);
    Set<String> registers = layout.processor.stateNames().all();
    if (help == null) {
      help =
          "the registers and flags are "
              + String.join(", ", registers.stream().limit(MAX_REGISTERS_LISTED).toList())
              + (registers.size() > MAX_REGISTERS_LISTED ? " and more" : "");
    }
    return undefined(place, name).withHelp(help);
  }

  private Diagnostic unknown(Text place, Binding name) {
    String written = place.toString();
    if (!written.isEmpty()
        && layout.processor.matcher().spells(written)
        && !layout.processor.matcher().startsStatement(written)) {
      return place
          .finding(
              AsmCode.UNKNOWN_NAME,
              place.quoted() + " cannot stand here, and is not defined as a name")
          .withHelp(
              "it is a register or a condition, but no form of this line takes it in this place");
    }
    return undefined(place, name).withHelp(suggestion(written, name));
  }

  private static Diagnostic undefined(Text place, Binding name) {
    return place.finding(AsmCode.UNKNOWN_NAME, "`" + name.resolved().text() + "` is not defined");
  }

  private @Nullable String suggestion(String written, Binding name) {
    String full = name.resolved().text();
    String help = null;
    if (suggestions++ < MAX_SUGGESTIONS) {
      for (Binding other : layout.names) {
        if (other.name.object() != name.name.object()
            && other.text().equals(full)
            && other.place() != null
            && other.isDefined()
            && !other.isGlobal()) {
          return "%s defines it, but each source has its own names; export it there"
              .formatted(other.name.object().name());
        }
      }
      List<String> known =
          layout.names.stream()
              .filter(it -> it.place() != null && it.isDefined() && !it.hidden)
              .map(it -> it.text())
              .toList();
      String ending =
          written.startsWith(".") ? written : "." + (written.isEmpty() ? full : written);
      help =
          known.stream()
              .filter(it -> it.endsWith(ending))
              .findFirst()
              .map(it -> "did you mean `" + it + "`?")
              .orElse(null);
      help = help != null ? help : Suggestions.didYouMean(name.text(), known);
      help = help != null ? help : Suggestions.didYouMean(full, known);
    }
    return help;
  }

  /** The bytes of an instruction; null after a finding. */
  byte @Nullable [] encode(Instruction instruction, long address, int length) {
    evaluator.begin();
    long[] values = instruction.values(evaluator);
    if (!evaluator.isFinal()) {
      for (int at = 0; at < values.length; at++) {
        value(instruction.placeOf(at), instruction.arguments()[at]);
      }
      return null;
    }
    warnings.clear();
    switch (layout.encodings.encode(instruction, values, address, length, warnings)) {
      case Encoding.Bytes(byte[] bytes) -> {
        layout.findings.addAll(warnings);
        return bytes;
      }
      case Encoding.Misfit misfit -> {
        // A reason may take a search, which a finding that is only counted does not need.
        boolean shown = layout.findings.errorCount() < Diagnostics.MAX_KEPT;
        layout.findings.add(
            instruction
                .placeOf(misfit.argument())
                .finding(AsmCode.OUT_OF_RANGE, shown ? misfit.reason().get() : ""));
        return null;
      }
    }
  }

  /** Puts an instruction into the room that it has. */
  void complete(Fixup.Code code, PlacedFragment fragment) {
    long address = fragment.addressAt(code.position());
    byte[] bytes = fragment.object.bytes;
    evaluator.begin();
    long[] values = code.instruction().values(evaluator, scratch);
    if (evaluator.isFinal()
        && layout.encodings.pack(code.instruction(), values, address, code.length())
            == code.length()) {
      layout.encodings.copyPacked(bytes, code.position(), code.length());
    } else if (encode(code.instruction(), address, code.length()) instanceof byte[] encoding) {
      System.arraycopy(encoding, 0, bytes, code.position(), code.length());
    }
  }

  /** Puts an operand into the instruction that is there. */
  void complete(Fixup.Field field, PlacedFragment fragment) {
    long value = value(field.place(), field.value());
    long address = fragment.addressAt(field.position());
    if (evaluator.isFinal()
        && layout.encodings.patch(field, value, address, fragment.object.bytes)
            instanceof String reason) {
      layout.findings.add(
          field.place().finding(AsmCode.OUT_OF_RANGE, targetOf(field.value()) + reason));
    }
    long flip = evaluator.evaluate(field.flip());
    if (flip != 0) {
      BitField word = layout.processor.layout().firstWord();
      word.replace(
          fragment.object.bytes,
          field.position(),
          word.read(fragment.object.bytes, field.position()) ^ flip);
    }
  }

  private static String targetOf(Expression value) {
    var names = new ArrayList<String>();
    value.forEachUse(use -> names.add(use.name().text()));
    return names.isEmpty() ? "" : "`" + names.getFirst() + "` is out of reach: ";
  }

  /** The value of data that is so many bits wide. */
  long data(Text place, Expression expression, int bits) {
    long value = layout.encodings.stored(expression, value(place, expression), bits);
    if (!evaluator.arithmetic().fits(value, bits)) {
      layout.findings.add(evaluator.arithmetic().tooWide(place, value, bits));
    }
    return value;
  }
}
