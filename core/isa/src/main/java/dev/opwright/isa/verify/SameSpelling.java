package dev.opwright.isa.verify;

import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Instruction;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Two encodings of one length may share a spelling only if they do the same, cycles aside: the
 * assembler can write just one of them.
 */
final class SameSpelling {

  private SameSpelling() {}

  /** The forms that look like another of their length, or in which one name stands for two. */
  static Set<Form> suspects(List<Form> forms) {
    var first = new HashMap<String, Form>();
    var repeats = new HashMap<Operand, Boolean>();
    var found = new LinkedHashSet<Form>();
    for (Form form : forms) {
      for (Spelling spelling : form.spellings()) {
        String shape = spelling.render(_ -> "{}").replace(" ", "").toLowerCase(Locale.ROOT);
        Form other = first.putIfAbsent(form.length() + " " + shape, form);
        if (other != null && other != form) {
          found.addAll(List.of(other, form));
        }
      }
      for (int slot = 0; slot < form.operandCount(); slot++) {
        if (repeats.computeIfAbsent(form.operand(slot), SameSpelling::repeatsAName)) {
          found.add(form);
        }
      }
    }
    return found;
  }

  private static String hex(Instruction instruction) {
    return HexFormat.ofDelimiter(" ").withUpperCase().formatHex(instruction.bytes());
  }

  private static boolean repeatsAName(Operand operand) {
    var seen = new HashMap<String, Long>();
    for (Written way : operand.written()) {
      if (way instanceof Written.Names(var names)) {
        for (Map.Entry<Long, String> name : names.entrySet()) {
          Long other = seen.put(name.getValue().toLowerCase(Locale.ROOT), name.getKey());
          if (other != null && !other.equals(name.getKey())) {
            return true;
          }
        }
      }
    }
    return false;
  }

  /** The finding, if the text of {@code meant} gives an instruction that does something else. */
  static @Nullable Diagnostic check(String text, Instruction meant, Instruction written) {

    if (meant.equals(written)
        || meant.form().length() != written.form().length()
        || meant.form().behaviour() == null
        || written.form().behaviour() == null
        || meant.doesTheSameAs(written)) {
      return null;
    }
    var own = meant.form().variant().origin().span();
    var other = written.form().variant().origin().span();
    var finding =
        Diagnostic.at(
            IsaCode.ROUND_TRIP,
            own,
            "`%s` spells both %s and %s, which do different things"
                .formatted(text, hex(written), hex(meant)));
    return (own.equals(other) ? finding : finding.with(other, "the assembler writes this one"))
        .withHelp("give one of them another spelling");
  }
}
