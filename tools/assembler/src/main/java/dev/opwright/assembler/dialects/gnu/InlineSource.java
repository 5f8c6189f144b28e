package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.gather.Gather;
import dev.opwright.assembler.gather.GatherOptions;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.ObjectBuilder;
import dev.opwright.diagnostics.Source;
import dev.opwright.isa.Processor;
import java.util.Set;

/** Reads pieces of source in the GNU dialect into an object that a compiler is building. */
public final class InlineSource {
  private final Gather gather;

  public InlineSource(Processor processor, ObjectBuilder out, Set<String> optionsOff) {
    gather = Gather.into(out, processor, GatherOptions.of(new GnuDialect(), optionsOff));
  }

  /** What a global name means in all the pieces. */
  public Binding name(String word) {
    return gather.global(word);
  }

  /** Mistakes go to the object's findings. */
  public void read(Source piece) {
    gather.read(piece);
  }

  /** Whether the pieces have left values in the current section's literal pool. */
  public boolean hasLiterals() {
    return gather.hasLiterals();
  }

  public void placeLiterals() {
    gather.placeLiterals();
  }

  /** Follows the last piece. */
  public void finish() {
    gather.finish();
  }
}
