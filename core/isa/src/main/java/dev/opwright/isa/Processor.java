package dev.opwright.isa;

import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.behaviour.Behaviour;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.behaviour.Exprs;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.behaviour.Stmt;
import dev.opwright.isa.decode.Decoder;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Forms;
import dev.opwright.isa.encode.Encoder;
import dev.opwright.isa.encode.Matcher;
import dev.opwright.isa.encode.SyntaxTrie;
import dev.opwright.isa.inverse.Inverses;
import dev.opwright.isa.logic.Cycles;
import dev.opwright.isa.model.Description;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.isa.model.Layout;
import dev.opwright.isa.tree.Alternative;
import dev.opwright.isa.tree.DecisionTree;
import dev.opwright.isa.tree.Dispatch;
import dev.opwright.isa.tree.Extent;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import org.jspecify.annotations.Nullable;

/** A checked description, with the tools that are derived from it, each on first use. */
public final class Processor {
  /** The most forms that are listed. Decoding and assembling have no such limit. */
  public static final int MAX_LISTED_FORMS = 200_000;

  private final Description description;
  private final DecisionTree tree;
  private final Forms forms;
  private final Layout layout;
  private final Forms.Maker maker;
  private final @Nullable Derived stored;
  private final Inverses inverses;
  private final @Nullable Decoder[] decoders;
  private @Nullable Matcher matcher;
  private @Nullable Encoder encoder;
  private @Nullable StateNames stateNames;
  private @Nullable List<Form> allForms;

  public Processor(Description description, DecisionTree tree, Forms.Maker maker) {
    this(description, tree, maker, null);
  }

  Processor(
      Description description, DecisionTree tree, Forms.Maker maker, @Nullable Derived stored) {
    this.maker = maker;
    this.stored = stored;
    this.inverses = stored != null ? stored.inverses() : new Inverses();
    this.description = description;
    this.tree = tree;
    this.decoders = new Decoder[description.modes().settings()];
    this.forms = new Forms(maker, tree);
    this.layout = new Layout(description.code(), description.instructions().unitBits());
  }

  public Description description() {
    return description;
  }

  public DecisionTree tree() {
    return tree;
  }

  public Layout layout() {
    return layout;
  }

  public Inverses inverses() {
    return inverses;
  }

  /** The decoder with every mode on. */
  public Decoder decoder() {
    return decoder(0);
  }

  /** The decoder for a setting of the modes. */
  public synchronized Decoder decoder(int setting) {
    Decoder decoder = decoders[setting];
    if (decoder == null) {
      decoder = new Decoder(tree, forms, this::tables, setting);
      decoders[setting] = decoder;
    }
    return decoder;
  }

  /** Whether text can be turned into bytes. The formats of an {@code .eds} file only print. */
  public boolean assembles() {
    return tree.formats().isEmpty();
  }

  public synchronized Matcher matcher() {
    if (!assembles()) {
      throw IsaCode.DECODES_ONLY.refusal(
          "an .eds file says how to print instructions, not how to read them",
          "use it with check, dis, gen and edigen, or describe the processor in an .isa" + " file");
    }
    if (matcher == null) {
      matcher = new Matcher(trie(), forms, layout.unitBytes(), description.modes());
    }
    return matcher;
  }

  SyntaxTrie trie() {
    return stored != null && stored.trie() instanceof SyntaxTrie known
        ? known
        : SyntaxTrie.of(description.instructions().root(), description.assembly().aliases());
  }

  Dispatch tables(int rule) {
    return stored != null ? stored.tables().get(rule) : Dispatch.of(tree, rule);
  }

  Forms.Maker maker() {
    return maker;
  }

  public synchronized Encoder encoder() {
    if (encoder == null) {
      encoder =
          new Encoder(matcher(), inverses, tree, this::decoder, description.code().cellBytes());
    }
    return encoder;
  }

  public synchronized StateNames stateNames() {
    if (stateNames == null) {
      stateNames = new StateNames(description);
    }
    return stateNames;
  }

  /** How many bytes to pass over where nothing decodes: at least one, and not past the limit. */
  public int unknownLength(byte[] bytes, int offset, int limit) {
    Expr formula = description.instructions().unknownLength();
    long length = layout.unitBytes();
    if (formula != null && offset + length <= limit) {
      long word = layout.wordAt(bytes, offset, layout.unitBytes());
      long cells = Math.clamp(Formulas.evaluate(formula, word, 0, 0), 1, 1024);
      length = cells * description.code().cellBytes();
    }
    return (int) Math.min(length, limit - offset);
  }

  /** What a {@code skip} over so many cells adds to the cycles. */
  public long skipCycles(long cells) {
    Expr formula = description.instructions().skipCycles();
    return formula == null ? 0 : Formulas.evaluate(formula, cells, 0, 0);
  }

  /** The range of a behaviour's cycles, whatever it skips; null as for {@link Cycles#range}. */
  public Behaviour.@Nullable CycleRange cycles(Behaviour code, Expr legal) {
    if (description.instructions().skipCycles() == null
        || !Stmt.all(code.body()).contains(Stmt.Control.SKIP)) {
      return Cycles.range(code, legal);
    }
    LongSummaryStatistics costs =
        tree.rules().get(tree.roots().getFirst().rule()).alternatives().stream()
            .mapToLong(it -> skipCycles(it.mask().length() / 8 / description.code().cellBytes()))
            .summaryStatistics();
    Behaviour.CycleRange least = Cycles.range(skipping(code, costs.getMin()), legal);
    Behaviour.CycleRange most = Cycles.range(skipping(code, costs.getMax()), legal);
    return least == null || most == null
        ? null
        : new Behaviour.CycleRange(least.least(), most.most());
  }

  private static Behaviour skipping(Behaviour code, long cycles) {
    return new Behaviour(
        Stmt.flatMap(
            code.body(),
            it ->
                List.of(
                    it == Stmt.Control.SKIP ? new Stmt.Cycles(Exprs.constant(32, cycles)) : it)),
        code.locals());
  }

  /**
   * Every form, in declared order, except those whose conditions can be seen never to hold.
   *
   * @throws Refusal if there are too many, as there are under a recursive rule
   */
  public synchronized List<Form> forms() {
    if (allForms == null) {
      var paths = new ArrayList<Forms.Path>();
      for (int root = 0; root < tree.roots().size(); root++) {
        list(
            forms.start().then(root),
            new Pending(tree.roots().get(root).rule(), null),
            0,
            MAX_LISTED_FORMS + 1,
            paths);
      }
      if (paths.size() > MAX_LISTED_FORMS) {
        throw tooManyForms();
      }
      allForms =
          paths.stream()
              .map(Forms.Path::form)
              .filter(it -> !Exprs.is(it.guard(), 0) && it.variant().origin().modes() != 0)
              .toList();
    }
    return allForms;
  }

  /** The first forms of one variant of the first root. */
  public List<Form> forms(Alternative variant, int limit) {
    var paths = new ArrayList<Forms.Path>();
    list(forms.start().then(0).then(variant.index()), before(variant, null), 0, limit, paths);
    return paths.stream().map(Forms.Path::form).toList();
  }

  /** The rules for which a variant is still to be chosen. */
  private record Pending(int rule, @Nullable Pending rest) {}

  private static @Nullable Pending before(Alternative variant, @Nullable Pending rest) {
    Pending all = rest;
    for (Alternative.Call call : variant.calls().reversed()) {
      all = new Pending(call.rule(), all);
    }
    return all;
  }

  private void list(
      Forms.Path path, @Nullable Pending pending, int depth, int limit, List<Forms.Path> out) {
    if (depth > Extent.MAX_VARIANTS) {
      throw tooManyForms();
    } else if (pending == null) {
      out.add(path);
      return;
    }
    for (Alternative variant : tree.rules().get(pending.rule).alternatives()) {
      if (out.size() < limit) {
        list(path.then(variant.index()), before(variant, pending.rest), depth + 1, limit, out);
      }
    }
  }

  private Refusal tooManyForms() {
    return IsaCode.TOO_COMPLEX.refusal(
        description.name() + " has over " + MAX_LISTED_FORMS + " combinations of variants",
        "describe sets of registers as operands rather than as rules");
  }
}
