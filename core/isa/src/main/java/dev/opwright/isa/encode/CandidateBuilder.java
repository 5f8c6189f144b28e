package dev.opwright.isa.encode;

import dev.opwright.isa.decode.Form;
import dev.opwright.isa.decode.Forms;
import dev.opwright.isa.encode.Matcher.Reading;
import dev.opwright.isa.encode.SyntaxTrie.Leaf;
import dev.opwright.isa.inverse.Inverse;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns what the matcher has read into a candidate. */
final class CandidateBuilder {
  private static final Item[] NO_ITEMS = {};

  /** A reading, with those of its holes. */
  private record Item(Reading reading, Item[] holes) {}

  private final Item whole;
  private final boolean comparesNames;
  private final List<Candidate.NameRead> names = new ArrayList<>(3);
  private final List<Reading> expressions = new ArrayList<>(2);
  private @Nullable Reading cursor;
  private Candidate.Target[] targets = {};
  private long[] named = new long[4];
  private int[] namedAt = new int[4];
  private int slots;
  private boolean hasDistance;

  CandidateBuilder(Reading last, boolean comparesNames) {
    this.comparesNames = comparesNames;
    cursor = last;
    whole = unwind();
  }

  private Item unwind() {
    Reading reading = Objects.requireNonNull(cursor);
    cursor = reading.earlier();
    if (!(reading.leaf() instanceof Leaf.Template template)) {
      if (!(reading.leaf() instanceof Leaf.Name)) {
        expressions.addFirst(reading);
      }
      return new Item(reading, NO_ITEMS);
    }
    var holes = new Item[template.holes().size()];
    for (int at = holes.length - 1; at >= 0; at--) {
      holes[at] = unwind();
    }
    return new Item(reading, holes);
  }

  List<Match.Argument> arguments() {
    var arguments = new ArrayList<Match.Argument>(expressions.size());
    for (Reading reading : expressions) {
      arguments.add(
          new Match.Argument(reading.start(), reading.end(), Matcher.isFloat(reading.leaf())));
    }
    return arguments;
  }

  /** Whether it has a spelled-out number whose mark was read as a letter. */
  boolean hasBareNumber() {
    for (Reading reading : expressions) {
      if (reading.leaf() instanceof Leaf.Exact exact && exact.bare()) {
        return true;
      }
    }
    return false;
  }

  /** Whether its expressions are these. */
  boolean fits(List<Match.Argument> arguments) {
    boolean same = arguments.size() == expressions.size();
    for (int at = 0; same && at < arguments.size(); at++) {
      Reading own = expressions.get(at);
      same = own.start() == arguments.get(at).start() && own.end() == arguments.get(at).end();
    }
    return same;
  }

  /** Null if a slot that stands twice was written in two ways. */
  @Nullable Candidate build(Forms forms, int unitBytes) {
    targets = new Candidate.Target[expressions.size()];
    var template = (Leaf.Template) whole.reading.leaf();
    AliasPlan alias = template.alias();
    Forms.Path path = place(whole, forms.start().then(0), true);
    if (path == null) {
      return null;
    }
    Form form = alias == null ? path.form() : null;
    int shortest =
        form != null
            ? form.length()
            : Objects.requireNonNull(alias).alias.lines().size() * unitBytes;
    var common =
        new Candidate.Common(
            form,
            alias,
            shortest,
            template.index(),
            namedAt,
            names,
            targets,
            hasDistance,
            new Inverse[targets.length],
            new HoleCheck[alias == null ? 0 : targets.length]);
    return new Candidate(common, Arrays.copyOf(named, slots));
  }

  /** Gives operands their slots, depth first; a repeat goes over the same slots again. */
  private Forms.@Nullable Path place(Item item, Forms.Path from, boolean first) {
    Reading reading = item.reading;
    if (!(reading.leaf() instanceof Leaf.Template template)) {
      return placeOperand(reading, first) ? from : null;
    }
    Forms.Path path = template.alias() == null ? from.then(template.index()) : from;
    for (int slot = 0; slot < template.slots().size(); slot++) {
      Forms.Path before = path;
      int firstSlot = slots;
      boolean seen = false;
      for (int hole = 0; hole < item.holes.length; hole++) {
        if (template.holes().get(hole) == slot) {
          slots = firstSlot;
          Forms.Path after = place(item.holes[hole], before, first && !seen);
          if (after == null || (seen && after != path)) {
            return null;
          }
          path = after;
          seen = true;
        }
      }
    }
    for (Item hole : item.holes) {
      if (hole.reading.leaf() instanceof Leaf.Exact(long value, _)) {
        targets[indexOf(hole.reading)] = new Candidate.Target.Exactly(value);
      } else if (hole.reading.leaf() instanceof Leaf.Marked(long value, _)) {
        targets[indexOf(hole.reading)] = new Candidate.Target.Exactly(value);
      }
    }
    return path;
  }

  private boolean placeOperand(Reading reading, boolean first) {
    int slot = slots++;
    if (slot == named.length) {
      named = Arrays.copyOf(named, slot * 2);
      namedAt = Arrays.copyOf(namedAt, slot * 2);
    }
    if (reading.leaf() instanceof Leaf.Name(Operand operand, long bits)) {
      names.add(
          new Candidate.NameRead(slot, operand, bits, reading.start(), reading.end(), !first));
      if (!first) {
        return namedAt[slot] >= 0 && (named[slot] == bits || !comparesNames);
      }
      named[slot] = bits;
      namedAt[slot] = reading.start();
      return true;
    }
    Written.Number number = ((Leaf.Number) reading.leaf()).number();
    targets[indexOf(reading)] = new Candidate.Target.Slot(slot, number);
    hasDistance |= number.distance() != null;
    if (first) {
      namedAt[slot] = -1;
    }
    return namedAt[slot] < 0;
  }

  private int indexOf(Reading reading) {
    int at = 0;
    while (expressions.get(at) != reading) {
      at++;
    }
    return at;
  }
}
