package dev.opwright.assembler.elf;

import dev.opwright.assembler.gather.Relaxation;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Span;
import dev.opwright.isa.Processor;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.Operand;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A processor's relocations: those of its section {@code relocations}, or else derived ones. */
public final class RelocationKinds {
  /** Marks a value that only the object's own form can give, so that other linkers refuse it. */
  static final int OWN = 255;

  /** ABIs count from 1, so neither their tools nor ours take the other's numbers for their own. */
  private static final int FIRST_DERIVED = 128;

  private static final String NUMBER = "(0x\\p{XDigit}{1,15}|\\d{1,15})";
  private static final Pattern MEANING =
      Pattern.compile(
          "(thread )?(?:minus "
              + NUMBER
              + " )?(table )?(?:(none|relax|align)|(set|low|add|subtract|relative) (\\d\\d?|leb128)"
              + "|(\\w+)(?: in "
              + NUMBER
              + ")?(?: else flip "
              + NUMBER
              + ")?(?: below "
              + NUMBER
              + ")?)");

  /** Modifiers and minus signs around an operand or a {@code set}, as in {@code lo8(-gs(Byte))}. */
  private static final Pattern CHAIN =
      Pattern.compile("((?:[^\\s()]+\\(-?)+)(set \\d\\d?|\\w+)(\\)+)");

  private final Description description;
  private final List<RelocationKind> all = new ArrayList<>();
  private final @Nullable RelocationKind[] byNumber = new RelocationKind[OWN];

  /** Refuses a wrong entry of the description. */
  public RelocationKinds(Description description) {
    this.description = description;
    var facts = description.section("relocations");
    facts.entries().entrySet().stream()
        .sorted(Comparator.comparingInt(it -> it.getValue().span().start()))
        .forEach(
            it ->
                add(
                    it.getKey(),
                    (int) facts.number(it.getKey()).orElseThrow(),
                    facts.texts(it.getKey()),
                    it.getValue().span()));
    if (all.isEmpty()) {
      derive();
    }
  }

  /** Refuses a statement of {@code relaxations} that the processor cannot read in both forms. */
  public void check(Processor processor) {
    if (Relaxation.of(description) instanceof Relaxation relaxation) {
      Span span =
          Objects.requireNonNull(description.section("relaxations").entries().get("statements"))
              .span();
      if (relaxation.suffix().isEmpty()
          || !relaxation.option().isEmpty()
              && description.assembly().options().stream()
                  .noneMatch(it -> it.name().equals(relaxation.option()))) {
        throw mistake(span, "these need a `suffix`, and `option` must name an option", null);
      }
      for (String statement : relaxation.statements()) {
        for (String text : List.of(statement, relaxation.open(statement))) {
          if (!(processor.matcher().match(text.replace("{}", "0"), Set.of()) instanceof Match match)
              || match.arguments().size() != 1) {
            throw mistake(span, "`" + text + "` is no instruction with one number, at `{}`", null);
          }
        }
      }
    }
  }

  /** Whether an addend is stored in the bytes that its relocation changes. */
  boolean haveImplicitAddends() {
    return description.section("elf").text("addends", "").equals("implicit");
  }

  /** Whether the numbers are an ABI's, which every description of the processor shares. */
  boolean areStandard() {
    return !description.section("relocations").entries().isEmpty();
  }

  public List<RelocationKind> all() {
    return all;
  }

  /** Null for a number that means nothing. */
  public @Nullable RelocationKind of(int number) {
    return number >= 0 && number < OWN ? byNumber[number] : null;
  }

  /** The one that stores, in so many bits, where a variable lies among those of its thread. */
  public Optional<RelocationKind> threadOffset(int bits) {
    return all.stream()
        .filter(
            it ->
                it.action() == RelocationKind.Action.SET
                    && it.bits() == bits
                    && it.perThread()
                    && !it.throughTable())
        .findFirst();
  }

  private void derive() {
    derived("NONE", RelocationKind.Action.NONE, 0, List.of());
    for (int bits = description.code().cellBits();
        bits <= Long.SIZE;
        bits += description.code().cellBits()) {
      derived(Integer.toString(bits), RelocationKind.Action.SET, bits, List.of());
    }
    List<String> operands =
        description.instructions().operands().stream()
            .filter(it -> it.number() != null)
            .map(Operand::name)
            .distinct()
            .toList();
    operands.forEach(
        it ->
            derived(
                it,
                RelocationKind.Action.OPERANDS,
                0,
                List.of(new RelocationKind.Field(null, it, 0, 0, 0))));
    for (Description.Modifier modifier : description.assembly().modifiers()) {
      operands.forEach(
          it ->
              derived(
                  modifier.name().replaceAll("\\W", "") + "_" + it,
                  RelocationKind.Action.OPERANDS,
                  0,
                  List.of(new RelocationKind.Field(modifier, it, 0, 0, 0))));
    }
  }

  private void derived(
      String name, RelocationKind.Action action, int bits, List<RelocationKind.Field> fields) {
    int number = all.isEmpty() ? 0 : FIRST_DERIVED + all.size() - 1;
    if (number < OWN) {
      byNumber[number] =
          new RelocationKind(
              number,
              ("R_" + description.name() + "_" + name).toUpperCase(Locale.ROOT),
              action,
              bits,
              fields,
              false,
              0,
              false,
              null);
      all.add(byNumber[number]);
    }
  }

  private void add(String name, int number, List<String> texts, Span span) {
    var fields = new ArrayList<RelocationKind.Field>();
    List<java.util.regex.Matcher> parts =
        texts.stream().map(it -> MEANING.matcher(CHAIN.matcher(it).replaceFirst("$2"))).toList();
    for (java.util.regex.Matcher part : parts) {
      if (!part.matches() || parts.size() > 1 && (part.group(4) != null || part.group(5) != null)) {
        throw mistake(
            span,
            "this is no meaning of a relocation",
            "write the likes of \"set 32\", \"Jump\" or \"%lo(Imm)\"");
      } else if (part.group(4) == null && part.group(5) == null) {
        fields.add(field(part, modifier(texts.get(fields.size()), span), span));
      }
    }
    java.util.regex.Matcher first = parts.getFirst();
    String word = !fields.isEmpty() ? "operands" : first.group(first.group(4) != null ? 4 : 5);
    int bits =
        first.group(6) == null || first.group(6).equals("leb128")
            ? 0
            : Integer.parseInt(first.group(6));
    if (byNumber[number] != null || bits > Long.SIZE) {
      throw mistake(
          span,
          bits > Long.SIZE
              ? "a relocation has at most 64 bits"
              : "two relocations have the number " + number,
          null);
    }
    byNumber[number] =
        new RelocationKind(
            number,
            name,
            RelocationKind.Action.valueOf(word.toUpperCase(Locale.ROOT)),
            bits,
            fields,
            first.group(1) != null,
            number(first.group(2)),
            first.group(3) != null,
            fields.isEmpty() ? modifier(texts.getFirst(), span) : null);
    all.add(byNumber[number]);
  }

  /** The modifiers of a meaning, as one; null if it has none. */
  private Description.@Nullable Modifier modifier(String meaning, Span span) {
    java.util.regex.Matcher chain = CHAIN.matcher(meaning);
    Description.Modifier whole = null;
    for (String step : chain.find() ? chain.group(1).split("\\(") : new String[0]) {
      String name = step;
      if (whole != null && step.startsWith("-")) {
        whole = ModifierChains.negating(whole);
        name = step.substring(1);
      }
      if (!name.isEmpty()) {
        Description.Modifier next = named(name, span);
        if (whole != null && !(ModifierChains.isPure(whole) && ModifierChains.isPure(next))) {
          throw mistake(
              span, "a modifier that depends on an address cannot be joined with another", null);
        }
        whole = whole == null ? next : ModifierChains.of(whole, next);
      }
    }
    return whole;
  }

  private Description.Modifier named(String name, Span span) {
    return description.assembly().modifiers().stream()
        .filter(it -> it.name().equals(name))
        .findFirst()
        .orElseThrow(() -> mistake(span, "there is no modifier `" + name + "`", null));
  }

  private RelocationKind.Field field(
      java.util.regex.Matcher part, Description.@Nullable Modifier modifier, Span span) {
    String operand = part.group(7);
    if (description.instructions().operands().stream()
        .noneMatch(it -> it.name().equals(operand) && it.number() != null)) {
      throw mistake(
          span, "there is no operand `" + operand + "` that is written as a number", null);
    }
    return new RelocationKind.Field(
        modifier, operand, number(part.group(8)), number(part.group(9)), number(part.group(10)));
  }

  private static long number(@Nullable String text) {
    return text == null
        ? 0
        : text.startsWith("0x") ? Long.parseLong(text.substring(2), 16) : Long.parseLong(text);
  }

  private static Refusal mistake(Span span, String message, @Nullable String help) {
    return new Refusal(new Diagnostic.AtPlace(AsmCode.BAD_SETTING, span, message, help, List.of()));
  }
}
