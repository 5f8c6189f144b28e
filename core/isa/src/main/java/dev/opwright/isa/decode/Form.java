package dev.opwright.isa.decode;

import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Meaning;
import dev.opwright.isa.model.BitField;
import dev.opwright.isa.model.Chunk;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Variant;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.DecisionTree.Chosen;
import dev.opwright.isa.tree.Grammar;
import dev.opwright.isa.tree.Grammars;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An instruction with a variant chosen for each of its subrules, so that only operands are left.
 * Each form exists once per processor, so tools may key their tables on it.
 */
public final class Form {
  private final Variant variant;
  private final Chunk.Bits stored;
  private final int cells;
  private final byte[] mask;
  private final byte[] pattern;
  private final BitField[] fields;
  private final Expr guard;
  private final boolean unguarded;
  private final boolean verbatim;
  private final Supplier<@Nullable Meaning> meaning;
  private Supplier<List<Choice>> choices = List::of;
  private @Nullable Optional<Behaviour> behaviour;
  private @Nullable FormText text;
  private List<Chosen> chosen = List.of();
  private boolean mayBeShadowed;
  private int lookahead;

  /**
   * @param variant one whose slots are all operands
   * @param stored its bits, in the order of stored bytes
   * @param meaning gives its code with the operands still unbound; called only when needed
   */
  public Form(
      Variant variant, Chunk.Bits stored, int cellBytes, Supplier<@Nullable Meaning> meaning) {
    this(variant, stored, cellBytes, meaning, Grammars.fields(variant, stored), false);
  }

  /** A form that was made from subrules. */
  Form(
      Variant variant,
      Chunk.Bits stored,
      int cellBytes,
      Supplier<@Nullable Meaning> meaning,
      Supplier<List<Choice>> choices) {
    this(variant, stored, cellBytes, meaning);
    this.choices = choices;
  }

  /** A form without code, whose operands may share bits and whose text keeps its final spaces. */
  static Form verbatim(Variant variant, Chunk.Bits stored, List<BitField> fields) {
    return new Form(variant, stored, 1, () -> null, fields, true);
  }

  private Form(
      Variant variant,
      Chunk.Bits stored,
      int cellBytes,
      Supplier<@Nullable Meaning> meaning,
      List<BitField> fields,
      boolean verbatim) {
    this.verbatim = verbatim;
    Grammar.Element.Pattern constants = Grammars.pattern(stored);
    this.variant = variant;
    this.stored = stored;
    this.mask = constants.mask().toBytes();
    this.pattern = constants.bits().toBytes();
    this.cells = pattern.length / cellBytes;
    this.fields = fields.toArray(new BitField[0]);
    this.guard = variant.guard();
    this.unguarded = guard instanceof Expr.Const known && known.value() != 0;
    this.meaning = meaning;
  }

  /** Notes its place in the tree, before it is shared. */
  void locate(DecisionTree tree, List<Chosen> variants) {
    chosen = variants;
    lookahead = length();
    for (Chosen one : variants) {
      for (Alternative other : tree.narrower(one.rule(), one.alternative())) {
        mayBeShadowed = true;
        lookahead = Math.max(lookahead, Math.ceilDiv(other.mask().length(), 8));
      }
    }
  }

  /** Its variant of the root, and then of each subrule, depth first. */
  public List<Chosen> chosen() {
    return chosen;
  }

  /** Its slots, spellings, bits, conditions and origin. For its code, see {@link #behaviour}. */
  public Variant variant() {
    return variant;
  }

  /** What it has for each subrule of its instruction; worked out on each call. */
  public List<Choice> choices() {
    return choices.get();
  }

  public Chunk.Bits stored() {
    return stored;
  }

  /** In stored bytes. */
  public int length() {
    return pattern.length;
  }

  /** In cells: the distance to the next instruction's address. */
  public int cells() {
    return cells;
  }

  /** The constant bits. */
  public byte[] mask() {
    return mask.clone();
  }

  /** The bytes, with every operand and ignored bit zero. */
  public byte[] pattern() {
    return pattern.clone();
  }

  public int operandCount() {
    return fields.length;
  }

  public Operand operand(int slot) {
    return variant.slots().get(slot).operand();
  }

  /** Where an operand's bits are. */
  public BitField field(int slot) {
    return fields[slot];
  }

  /** What the operands' bits must satisfy. */
  public Expr guard() {
    return guard;
  }

  /** Whether a narrower instruction may take some of its bits. If not, all of them decode as it. */
  public boolean mayBeShadowed() {
    return mayBeShadowed;
  }

  /** How many bytes decide that an instruction is this form. A longer one may start like it. */
  public int lookahead() {
    return lookahead;
  }

  public boolean allows(long[] values) {
    return unguarded || Formulas.evaluate(guard, values, 0, 0) != 0;
  }

  /** Every operand's bits, from the instruction at {@code offset}. */
  public long[] readFields(byte[] bytes, int offset) {
    long[] values = new long[fields.length];
    for (int slot = 0; slot < values.length; slot++) {
      values[slot] = fields[slot].read(bytes, offset);
    }
    return values;
  }

  public byte[] toBytes(long[] values) {
    byte[] bytes = pattern.clone();
    for (int slot = 0; slot < fields.length; slot++) {
      fields[slot].write(bytes, 0, values[slot]);
    }
    recompute(bytes, 0);
    return bytes;
  }

  /** Makes the computed bits of the instruction at {@code offset} suit its operands. */
  public void recompute(byte[] bytes, int offset) {
    if (!stored.computed().isEmpty()) {
      long[] values = readFields(bytes, offset);
      stored
          .computed()
          .forEach(
              (at, formula) ->
                  BitField.contiguous(at, 1)
                      .replace(bytes, offset, Formulas.evaluate(formula, values, 0, 0)));
    }
  }

  /** The first setting of the modes in which it exists. */
  public int firstSetting() {
    return Long.numberOfTrailingZeros(variant.origin().modes());
  }

  /** Its code, with the operands still unbound; null if the description gives none. */
  public @Nullable Meaning meaning() {
    return meaning.get();
  }

  /**
   * What it does, simplified, over the operands' raw bits; null if the description does not say.
   */
  public synchronized @Nullable Behaviour behaviour() {
    if (behaviour == null) {
      behaviour = Optional.ofNullable(meaning.get()).map(code -> bound(variant, code));
    }
    return behaviour.orElse(null);
  }

  /** The code of a variant whose slots are all operands, over their raw bits. */
  public static Behaviour bound(Variant variant, Meaning unbound) {
    Meaning code = unbound;
    for (int slot = 0; slot < variant.slots().size(); slot++) {
      Operand operand = variant.slots().get(slot).operand();
      var field = new Expr.Field(slot, operand.width());
      code = code.bind(slot, operand.meaning().withSlots(same -> same, _ -> field));
    }
    return code.reading();
  }

  /** Appends the first spelling. */
  public void print(StringBuilder out, long[] values, long address) {
    FormText first = text;
    if (first == null) {
      first = new FormText(this, variant.spellings().getFirst(), verbatim);
      text = first;
    }
    first.append(out, values, address);
  }

  /** The text in one of its {@link #spellings}. */
  public String print(Spelling spelling, long[] values, long address) {
    var out = new StringBuilder();
    new FormText(this, spelling, verbatim).append(out, values, address);
    return out.toString();
  }

  public List<Spelling> spellings() {
    return variant.spellings();
  }

  @Override
  public String toString() {
    return variant.template();
  }
}
