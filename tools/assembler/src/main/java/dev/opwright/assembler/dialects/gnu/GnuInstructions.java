package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Mismatch;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Instruction;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.Section;
import dev.opwright.assembler.object.Tail;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.isa.encode.Encoding;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Section.Fact;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads instructions, with what GNU as does beyond a description's aliases. */
final class GnuInstructions implements Context.State {
  /** The global offset table. Nothing is linked at run time, so its addresses are constants. */
  private static final String TABLE = ".rodata.got";

  /** How many names that stand for each other are followed. */
  private static final int MAX_ALIASES = 16;

  private final Context context;
  private final Architecture architecture;
  private final Map<String, String> constantForms;
  private final Map<String, String> tableModifiers;
  private final Map<String, String> threadModifiers;

  /** Those of both maps, and the description's own. */
  private final String[] replacedModifiers;

  private final String[] modifiers;
  private final List<String> indirect;
  private final List<String> shortening;

  /** The mnemonics that may be read as others. */
  private final String[] others;

  /** For each set of options that are off, the same with those that shorten instructions. */
  private final Map<Set<String>, Set<String>> longForms = new HashMap<>();

  /** The label of each name's entry in the table. */
  private final Map<Binding, String> entries = new HashMap<>();

  private GnuInstructions(Context context) {
    this.context = context;
    architecture = Architecture.of(context);
    constantForms = architecture.pairs("constant_forms");
    tableModifiers = architecture.pairs("table_modifiers");
    threadModifiers = architecture.pairs("thread_modifiers");
    replacedModifiers =
        Stream.concat(tableModifiers.keySet().stream(), threadModifiers.keySet().stream())
            .toArray(String[]::new);
    modifiers =
        context.processor.description().assembly().modifiers().stream()
            .map(Description.Modifier::name)
            .toArray(String[]::new);
    indirect = facts("indirect");
    shortening = List.copyOf(architecture.pairs("switches").values());
    others =
        Stream.concat(constantForms.keySet().stream(), indirect.stream().skip(1).limit(1))
            .distinct()
            .toArray(String[]::new);
  }

  static GnuInstructions of(Context context) {
    return context.state(GnuInstructions.class, () -> new GnuInstructions(context));
  }

  private List<String> facts(String key) {
    return context.processor.description().section("gnu").texts(key);
  }

  void read(Statement statement) {
    architecture.check(statement);
    Text body = statement.body();
    boolean mayBeModified = body.chars().indexOf('%', body.start(), body.end()) >= 0;
    boolean mayBeOther = startsLikeOther(statement);
    if (mayBeModified || mayBeOther) {
      context.instructions.plain.passOver();
    }
    if (mayBeModified && readModified(statement)
        || mayBeOther && readAsOther(statement)
        || context.instructions.read(statement)) {
      return;
    } else if (facts("dynamic_only").stream().anyMatch(body.toString()::contains)) {
      throw body.mistake(
          AsmCode.UNSUPPORTED,
          "this way to a thread's variable is not supported",
          "compile with -ftls-model=local-exec");
    }
    throw Mismatch.explain(statement, context);
  }

  /**
   * An instruction with a modifier is never shortened, so its size does not depend on addresses.
   */
  private boolean readModified(Statement statement) {
    Text body = statement.body();
    Text text = hasAny(body, replacedModifiers) ? withOwnModifiers(body) : body;
    Match match = hasAny(text, modifiers) ? unshortened(text, context.options.off()) : null;
    if (match != null) {
      context.out.instruction(context.instructions.parse(text, match, null));
    }
    return match != null;
  }

  /** With the description's modifiers in the place of those for the table and for threads. */
  private Text withOwnModifiers(Text body) {
    Text text = body;
    for (Map.Entry<String, String> modifier : tableModifiers.entrySet()) {
      int at = text.chars().indexOf(modifier.getKey(), text.start(), text.end());
      if (at >= 0
          && text.at(at + modifier.getKey().length()) == '('
          && text.at(text.end() - 1) == ')') {
        Text name = text.trimmed(at + modifier.getKey().length() + 1, text.end() - 1);
        var rewriting = new Rewriting(text);
        rewriting.replace(at, text.end(), modifier.getValue() + "(" + entry(name) + ")");
        text = rewriting.result().after(0);
      }
    }
    for (Map.Entry<String, String> modifier : threadModifiers.entrySet()) {
      int at = text.chars().indexOf(modifier.getKey() + "(", text.start(), text.end());
      if (at >= 0) {
        var rewriting = new Rewriting(text);
        rewriting.replace(
            at,
            at + modifier.getKey().length() + 1,
            modifier.getValue() + "(-" + Name.THREAD_BASE + "+");
        text = rewriting.result().after(0);
      }
    }
    return text;
  }

  private static boolean hasAny(Text text, String[] words) {
    for (String word : words) {
      if (text.chars().indexOf(word, text.start(), text.end()) >= 0) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Match unshortened(Text text, Set<String> optionsOff) {
    Set<String> off = longForms.get(optionsOff);
    if (off == null) {
      off = withShortening(optionsOff);
      longForms.put(optionsOff, off);
    }
    return context.instructions.match(text, off);
  }

  private Set<String> withShortening(Set<String> off) {
    return Stream.concat(off.stream(), shortening.stream()).collect(Collectors.toUnmodifiableSet());
  }

  /** Loads a constant as a number, and an address through the table where the options say so. */
  private boolean readAsOther(Statement statement) {

    boolean throughTable =
        !indirect.isEmpty()
            && context.options.off().contains(indirect.getFirst())
            && statement.word().is(indirect.get(1));
    if (!throughTable && endsInAddress(statement.operands())) {
      return false;
    }
    String word = statement.word().toString().toLowerCase(Locale.ROOT);
    List<Text> operands = context.syntax.split(statement.operands());
    if (operands.isEmpty() || !context.instructions.matches(statement.body())) {
      return false;
    }
    Text last = operands.getLast();
    var rewriting = new Rewriting(statement.body());
    if (constantForms.get(word) instanceof String other && isConstant(last)) {
      rewriting.replace(statement.body().start(), statement.wordEnd(), other);
    } else if (throughTable) {
      rewriting.replace(statement.body().start(), statement.wordEnd(), indirect.getLast());
      rewriting.replace(last.start(), last.end(), entry(last));
    } else {
      return false;
    }
    return context.instructions.add(rewriting.result().after(0));
  }

  private boolean startsLikeOther(Statement statement) {
    for (String mnemonic : others) {
      if (statement.wordEnd() - statement.body().start() == mnemonic.length()
          && statement.body().hasAt(statement.body().start(), mnemonic)) {
        return true;
      }
    }
    return false;
  }

  /** A quick test for the usual case, in which the last operand is one label, above or below. */
  private boolean endsInAddress(Text operands) {
    int from = operands.end();
    while (from > operands.start() && context.syntax.isWord(operands.at(from - 1))) {
      from--;
    }
    if (!context.syntax.startsName(operands.at(from))) {
      return false;
    }
    Text before = operands.trimmed(operands.start(), from);
    Expression value = context.names.peek(operands.after(from).toString()).value;
    return (before.isEmpty() || before.at(before.end() - 1) == ',')
        && (value == null || value instanceof Position);
  }

  private boolean isConstant(Text written) {
    Expression expression = context.parse(written);
    context.evaluator.evaluate(expression);
    return context.evaluator.isFinal() && context.evaluator.addresses(expression) == 0;
  }

  /** The label of a name's entry, which is made at its first use. */
  private String entry(Text written) {
    if (context.syntax.firstWord(written).end() != written.end()
        && !context.strings.isString(written)) {
      throw written.mistake(
          AsmCode.UNSUPPORTED,
          "the global offset table holds only the addresses of plain names",
          "load the name's address, and add to it afterwards");
    }
    Expression address = context.parse(written);
    Binding name = address instanceof Use use ? context.evaluator.binding(use.name()) : null;
    if (entries.get(name) instanceof String label) {
      return label;
    }
    String label = ".Lgot$" + context.out.names().size();
    String back = context.sections.name();
    context.sections.enter(written, TABLE, null, null);
    int cells = GnuData.cells(GnuData.addressBits(context), context);
    context.out.align(new Tail.Align(written, cells, cells, new Tail.Padding.Usual()));
    // As a constant, it does not count among the labels of the next instruction.
    context.names.define(
        context.names.toDefine(label), written, context.sections.here(), Symbol.Kind.CONSTANT);
    context.out.value(written, address, cells);
    context.sections.enter(back);
    if (name != null) {
      entries.put(name, label);
    }
    return label;
  }

  /** GNU as cannot tell how far a jump out of its section goes, so it takes the longest form. */
  @Override
  public void endOfObject(Context context) {
    context.out.reconsider(this::lengthened);
  }

  private Tail.Growing lengthened(Tail.Growing tail, Section section) {
    Expression[] arguments = tail.instruction().arguments();
    if (arguments.length == 0
        || !isOutside(arguments[arguments.length - 1], section, MAX_ALIASES)) {
      return tail;
    }
    Text text = tail.instruction().place();
    String word = context.syntax.firstWord(text).toString().toLowerCase(Locale.ROOT);
    List<Fact> jumps = context.processor.description().section("gnu").facts("outward_jumps");
    for (int at = 0; at < jumps.size(); at += 2) {
      if (Architecture.matches(((Fact.Text) jumps.get(at)).value(), word)
          && tail.instruction().sample() == null
          && unshortened(text, tail.instruction().match().optionsOff()) instanceof Match match) {
        int cells = (int) ((Fact.Number) jumps.get(at + 1)).value();
        return new Tail.Growing(
            new Instruction(text, match, arguments, null), cells, Math.max(cells, tail.most()));
      }
    }
    return tail;
  }

  private boolean isOutside(Expression target, Section section, int depth) {
    return switch (target) {
      case Position at -> !context.sections.sectionOf(at).wholeName().equals(section.wholeName());
      case Use use -> {
        Binding name = context.evaluator.binding(use.name()).resolved();
        yield name.value == null
            || name.linkage == Linkage.WEAK
            || depth > 0 && isOutside(name.value, section, depth - 1);
      }
      case Infix(_, var left, Literal _) -> isOutside(left, section, depth);
      default -> false;
    };
  }

  /** {@code .nop [SIZE]}: the padding instruction, once, or until there are so many cells. */
  void pad(Statement statement) {
    List<Text> operands = context.operands(statement, 0, 1);
    long size = operands.isEmpty() ? 0 : context.decide(operands.getFirst(), statement);
    String padding = context.processor.description().section("assembly").text("padding", "");
    if (!(context.processor.encoder().encode(padding, 0, context.options.off())
            instanceof Encoding.Bytes(byte[] bytes))
        || bytes.length == 0) {
      throw statement.lacking("the description has no `padding`; write the instruction itself");
    }
    long count =
        Math.max(1, Math.ceilDiv(size, bytes.length / context.sections.current().cellBytes()));
    context.inputs.require(count, 1, statement.body());
    for (long done = 0; done < count; done++) {
      context.out.code(statement.body(), bytes);
    }
  }
}
