package dev.opwright.assembler.script;

import dev.opwright.assembler.decide.Addresses;
import dev.opwright.assembler.decide.Layout;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.diagnostics.Diagnostic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Works out a script's expressions, and keeps its symbols. */
final class Values {
  /**
   * A value. Within an output section, a plain number that is assigned counts from the section's
   * start, and a mask on one of its addresses acts on the offset.
   *
   * @param section the one that an address is in, if that is known
   */
  record Value(long value, boolean isAddress, @Nullable OutputSection section) {
    static Value number(long value) {
      return new Value(value, false, null);
    }
  }

  final Map<String, Extent> regions = new LinkedHashMap<>();
  final Map<String, OutputSection> sections = new HashMap<>();

  /** What is wrong in the latest pass. It counts once the addresses have settled. */
  final List<Diagnostic> findings = new ArrayList<>();

  /** The symbols that this pass has assigned so far. */
  Map<String, Value> symbols = new HashMap<>();

  /** Their last values in the pass before. */
  Map<String, Value> earlier = Map.of();

  /** What objects have defined the symbols as that the script assigns. */
  final Map<String, @Nullable Expression> replaced = new HashMap<>();

  long dot;
  @Nullable OutputSection open;
  private final Layout layout;

  Values(Layout layout) {
    this.layout = layout;
  }

  long number(Script.Term term) {
    return of(term).value;
  }

  Value of(Script.Term term) {
    return switch (term) {
      case Script.Term.Number(long value) -> Value.number(value);
      case Script.Term.Named named ->
          named.name().equals(".") ? new Value(dot, true, open) : symbol(named);
      case Script.Term.Query query -> query(query);
      case Script.Term.Applied(_, String operator, List<Script.Term> operands)
          when operator.equals("?") ->
          of(operands.get(number(operands.getFirst()) != 0 ? 1 : 2));
      case Script.Term.Applied applied ->
          applied.operands().size() == 1
              ? unary(applied.operator(), of(applied.operands().getFirst()))
              : binary(
                  applied, of(applied.operands().getFirst()), of(applied.operands().getLast()));
    };
  }

  private @Nullable Expression inObjects(String name) {
    return replaced.containsKey(name)
        ? replaced.get(name)
        : layout.exported.get(name) instanceof Binding binding ? binding.value : null;
  }

  private Value symbol(Script.Term.Named named) {
    if (symbols.get(named.name()) instanceof Value value) {
      return value;
    } else if (inObjects(named.name()) instanceof Expression definition) {
      layout.evaluator.addressesChanged();
      long value = layout.evaluator.evaluate(definition);
      return layout.evaluator.isFinal()
          ? new Value(value, layout.evaluator.addresses(definition) == 1, null)
          : fault(named.place(), AsmCode.UNKNOWN_NAME, "is in a section that is left out");
    }
    return replaced.containsKey(named.name())
        ? earlier.getOrDefault(named.name(), Value.number(0))
        : fault(named.place(), AsmCode.UNKNOWN_NAME, "is not defined");
  }

  Value fault(Text place, AsmCode code, String problem) {
    findings.add(place.finding(code, place.quoted() + " " + problem));
    return Value.number(0);
  }

  private Value query(Script.Term.Query query) {
    String function = query.function();
    if (function.equals("DEFINED")) {
      return Value.number(
          symbols.containsKey(query.name()) || inObjects(query.name()) != null ? 1 : 0);
    } else if (function.equals("ORIGIN") || function.equals("LENGTH")) {
      return !(regions.get(query.name()) instanceof Extent region)
          ? fault(query.place(), AsmCode.BAD_REGION, "is no region of MEMORY")
          : function.equals("ORIGIN")
              ? new Value(region.origin, true, null)
              : Value.number(region.length);
    } else if (!(sections.get(query.name()) instanceof OutputSection section)) {
      return fault(query.place(), AsmCode.BAD_REGION, "is no output section");
    } else {
      return switch (function) {
        case "ADDR" -> new Value(section.address, true, section);
        case "LOADADDR" -> new Value(section.load, true, null);
        case "SIZEOF" -> Value.number(section.cells);
        default -> Value.number(section.alignment);
      };
    }
  }

  private Value unary(String operator, Value of) {
    return switch (operator) {
      case "ALIGN", "BLOCK" -> new Value(aligned(dot, of.value), true, open);
      case "ABSOLUTE" -> new Value(of.value, true, null);
      case "LOG2CEIL" ->
          Value.number(of.value == 0 ? 0 : Long.SIZE - Long.numberOfLeadingZeros(of.value - 1));
      case "!" -> Value.number(of.value == 0 ? 1 : 0);
      case "+" -> of;
      default -> new Value(operator.equals("-") ? -of.value : ~of.value, of.isAddress, null);
    };
  }

  static long aligned(long address, long multiple) {
    return multiple == 0 ? address : Addresses.aligned(address, multiple);
  }

  private Value binary(Script.Term.Applied term, Value left, Value right) {
    Value address = left.isAddress == right.isAddress ? null : left.isAddress ? left : right;
    OutputSection section = address == null ? null : address.section;
    long base = open != null && section != null ? section.address : 0;
    long a = left.value - (left.isAddress ? base : 0);
    long b = right.value - (right.isAddress ? base : 0);
    int order = Long.compareUnsigned(a, b);
    Boolean truth =
        switch (term.operator()) {
          case "==" -> order == 0;
          case "!=" -> order != 0;
          case "<" -> order < 0;
          case "<=" -> order <= 0;
          case ">" -> order > 0;
          case ">=" -> order >= 0;
          case "&&" -> a != 0 && b != 0;
          case "||" -> a != 0 || b != 0;
          default -> null;
        };
    if (truth != null) {
      return Value.number(truth ? 1 : 0);
    } else if (b == 0 && "/%".contains(term.operator())) {
      return fault(term.place(), AsmCode.OUT_OF_RANGE, "divides by zero");
    }
    long result =
        switch (term.operator()) {
          case "+" -> a + b;
          case "-" -> a - b;
          case "*" -> a * b;
          case "/" -> a / b;
          case "%" -> a % b;
          case "<<" -> a << b;
          case ">>" -> a >>> b;
          case "&" -> a & b;
          case "|" -> a | b;
          case "^" -> a ^ b;
          case "MAX" -> order > 0 ? a : b;
          case "MIN" -> order < 0 ? a : b;
          default -> aligned(a, b);
        };
    boolean chooses =
        left.isAddress && (term.operator().equals("MAX") || term.operator().equals("MIN"));
    return new Value(result + base, address != null || chooses, section);
  }
}
