package dev.opwright.c.lower;

import dev.opwright.c.tree.Initializer;
import dev.opwright.c.tree.Term;
import dev.opwright.il.Value;
import java.util.ArrayList;
import java.util.List;

/** Gives a local aggregate its first contents. */
final class LocalInitializer {
  /** With so many constants, an object is copied from an image in read-only data. */
  private static final int LEAST_IN_IMAGE = 8;

  /** An image is no larger than the code of the stores that it saves. */
  private static final int IMAGE_BYTES_PER_CONSTANT = 12;

  /** With more gaps between its parts, the whole object is cleared first. */
  private static final int MAX_GAPS = 3;

  private final Lowering unit;
  private final Emitter emit;
  private final Accesses accesses;
  private final TermLowering terms;

  LocalInitializer(Lowering unit, Emitter emit, Accesses accesses, TermLowering terms) {
    this.unit = unit;
    this.emit = emit;
    this.accesses = accesses;
    this.terms = terms;
  }

  private static boolean isConstant(Initializer.Part part) {
    return part.value() != null && (part.value().isConstant() || part.value() instanceof Term.Text);
  }

  private static boolean isZero(Initializer.Part part) {
    return part.value() instanceof Term.Whole whole && whole.value() == 0;
  }

  void write(Place.InMemory object, Initializer contents) {
    List<Initializer.Part> parts = contents.parts();
    if (contents.overlaps()) {
      emit.fill(null, object, contents.size());
    } else {
      var constants = new ArrayList<Initializer.Part>();
      var others = new ArrayList<Initializer.Part>();
      for (Initializer.Part part : parts) {
        if (!isZero(part)) {
          (isConstant(part) ? constants : others).add(part);
        }
      }
      if (constants.size() >= LEAST_IN_IMAGE
          && contents.size() <= (long) IMAGE_BYTES_PER_CONSTANT * constants.size()) {
        copyImage(new Initializer(contents.size(), constants, false), object);
        parts = others;
      } else if (!clearGaps(object, contents)) {
        emit.fill(null, object, contents.size());
        parts = parts.stream().filter(part -> !isZero(part)).toList();
      }
    }
    for (Initializer.Part part : parts) {
      Place.InMemory place = object.plus(part.offset(), part.bits());
      Term value = part.value();
      if (value == null) {
        emit.fill(null, place, part.size());
      } else if (value instanceof Term.Text) {
        copyImage(new Initializer(part.size(), List.of(part.with(0, value)), false), place);
      } else {
        accesses.store(place, terms.value(value, false), value.type());
      }
    }
  }

  private void copyImage(Initializer image, Place.InMemory target) {
    int alignment = Math.min(target.alignment(), emit.shapes.pointerType.alignment());
    emit.fill(
        Place.InMemory.at(Value.global(unit.constant(image, alignment)), alignment),
        target,
        image.size());
  }

  /** Clears what lies between the parts, and the bit-fields; false if there is too much of that. */
  private boolean clearGaps(Place.InMemory object, Initializer contents) {
    var gaps = new ArrayList<long[]>();
    long done = 0;
    for (Initializer.Part part : contents.parts()) {
      if (part.offset() < done && part.bits() == null) {
        return false;
      }
      if (part.bits() == null) {
        if (part.offset() > done) {
          gaps.add(new long[] {done, part.offset()});
        }
        done = part.offset() + part.size();
      }
    }
    if (gaps.size() > MAX_GAPS
        || contents.parts().size() > 2 * LEAST_IN_IMAGE
            && contents.parts().stream().anyMatch(LocalInitializer::isZero)) {
      return false;
    }
    gaps.add(new long[] {done, contents.size()});
    for (long[] gap : gaps) {
      emit.fill(null, object.plus(gap[0], null), gap[1] - gap[0]);
    }
    return true;
  }
}
