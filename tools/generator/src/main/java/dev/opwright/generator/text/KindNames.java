package dev.opwright.generator.text;

import dev.opwright.isa.behaviour.BehaviourText;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The names by which generated files call instructions. */
public final class KindNames {
  private KindNames() {}

  /**
   * A constant for each variant: its mnemonic if no other has it, or else its whole template. Equal
   * ones are numbered in this order.
   */
  public static List<String> of(List<Variant> variants) {
    return plain(variants).stream().map(new Identifiers("UNKNOWN")::unique).toList();
  }

  private static List<String> plain(List<Variant> variants) {
    Map<String, Long> sharing =
        variants.stream()
            .collect(Collectors.groupingBy(KindNames::mnemonic, Collectors.counting()));
    var found = new ArrayList<String>();
    for (Variant variant : variants) {
      String mnemonic = mnemonic(variant);
      boolean alone = sharing.getOrDefault(mnemonic, 0L) == 1 && !mnemonic.contains("{");
      found.add(constant(alone ? mnemonic : variant.template()));
    }
    return found;
  }

  /**
   * The same for forms, in declared order. A new variant of a subrule adds forms in the middle, so
   * equal names are told apart by their encodings: no old name passes to another form.
   */
  public static List<String> ofForms(List<Form> forms, int unitBytes) {
    List<String> found = plain(forms.stream().map(Form::variant).toList());
    var alike =
        IntStream.range(0, forms.size())
            .boxed()
            .collect(Collectors.groupingBy(at -> Identifiers.essence(found.get(at))));
    for (List<Integer> positions : alike.values()) {
      List<Form> group = positions.stream().map(forms::get).toList();
      boolean countsUp =
          IntStream.range(0, group.size())
              .allMatch(at -> group.get(at).length() == (at + 1) * unitBytes);
      Map<String, Long> sharing =
          group.stream().collect(Collectors.groupingBy(KindNames::bytes, Collectors.counting()));
      for (int at = countsUp ? 1 : 0; at < group.size() && group.size() > 1; at++) {
        Form form = group.get(at);
        String suffix =
            countsUp
                ? "_" + (at + 1)
                : "_X"
                    + bytes(form)
                    + (sharing.getOrDefault(bytes(form), 0L) > 1 ? digest(form) : "");
        found.set(positions.get(at), found.get(positions.get(at)) + suffix);
      }
    }
    return found.stream().map(new Identifiers("UNKNOWN")::unique).toList();
  }

  /**
   * A name that depends on no other instruction, so that equal templates share it. Text is in
   * capitals and holes in small letters: {@code "ld {d}, X+"} is {@code LD_d_X_PLUS}.
   */
  public static String ofSyntax(Variant variant) {
    var words = new StringBuilder();
    for (Spelling.Piece piece : variant.spellings().getFirst().pieces()) {
      words.append(
          switch (piece) {
            case Spelling.Hole(int slot) ->
                " " + variant.slots().get(slot).name().toLowerCase(Locale.ROOT) + " ";
            case Spelling.Text(String text) ->
                text.toUpperCase(Locale.ROOT)
                    .codePoints()
                    .mapToObj(KindNames::spelled)
                    .collect(Collectors.joining());
          });
    }
    return words.toString().replaceAll("[^A-Za-z0-9]+", " ").strip().replace(' ', '_');
  }

  private static String spelled(int mark) {
    return switch (mark) {
      case '(', '[', '@' -> " AT ";
      case '#' -> " IMM ";
      case '+' -> " PLUS ";
      case '-' -> " MINUS ";
      case ' ', ',', '.', '_', ')', ']', '{', '}' -> " ";
      default ->
          mark < 128 && Character.isLetterOrDigit(mark)
              ? Character.toString(mark)
              : " U%X ".formatted(mark);
    };
  }

  private static String bytes(Form form) {
    return HexFormat.of().withUpperCase().formatHex(form.pattern());
  }

  /** For forms that only their masks or conditions tell apart. */
  private static String digest(Form form) {
    String text = Arrays.toString(form.mask()) + BehaviourText.of(form.guard(), Integer::toString);
    return "_H%08X".formatted(text.hashCode());
  }

  /** The first word of its template. */
  public static String mnemonic(Variant variant) {
    return variant.template().strip().split("\\s", 2)[0];
  }

  /** Spells out the marks that commonly tell addressing modes apart. */
  public static String constant(String template) {
    String spelled = template.toLowerCase(Locale.ROOT).replaceAll("[(\\[@]", " at ");
    return Identifiers.constant(spelled.replace("#", " imm "), "OP");
  }
}
