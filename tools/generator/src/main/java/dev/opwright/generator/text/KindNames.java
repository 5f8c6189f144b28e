package dev.opwright.generator.text;

import dev.opwright.isa.model.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** The names by which generated files call instructions. */
public final class KindNames {
  private KindNames() {}

  /** A constant for each variant: its mnemonic if no other has it, or else its whole template. */
  public static List<String> of(List<Variant> variants) {
    Map<String, Long> sharing =
        variants.stream()
            .collect(Collectors.groupingBy(KindNames::mnemonic, Collectors.counting()));
    var names = new Identifiers("UNKNOWN");
    var found = new ArrayList<String>();
    for (Variant variant : variants) {
      String mnemonic = mnemonic(variant);
      boolean alone = sharing.getOrDefault(mnemonic, 0L) == 1 && !mnemonic.contains("{");
      found.add(names.unique(constant(alone ? mnemonic : variant.template())));
    }
    return found;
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
