package dev.opwright.readers.vadl.typing;

import dev.opwright.diagnostics.Span;
import dev.opwright.isa.model.IsaCode;
import dev.opwright.readers.vadl.parse.Def;
import dev.opwright.readers.vadl.parse.Ex;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;

/** Places the fields of one format, and checks that they cover it without overlap. */
final class FormatLayout {
  private final Typer typer;
  private final Def.Format declared;
  private final Frame frame;
  private final BitSet taken = new BitSet();
  private final int width;

  FormatLayout(Typer typer, Def.Format declared, Frame frame) {
    this.typer = typer;
    this.declared = declared;
    this.frame = frame;
    this.width = typer.sizedType(declared.type(), frame).width();
  }

  DataType type() {
    checkNames();
    List<Fields.Field> fields = declared.fields().stream().map(this::field).toList();
    if (taken.cardinality() < width) {
      throw IsaCode.UNDECLARED_BITS.refusal(
          declared.name().span(),
          "the fields of `%s` leave %s of its %s bits out, the highest being bit %s"
              .formatted(
                  declared.name().text(),
                  width - taken.cardinality(),
                  width,
                  taken.previousClearBit(width - 1)),
          "give every bit a field");
    }
    var format = new Fields(declared, frame.home, width, fields);
    for (Ex.Binding encoder : declared.encoders()) {
      if (format.indexOf(encoder.name().text()) < 0) {
        throw format.lacks(encoder.name());
      }
    }
    for (Ex.Binding predicate : declared.predicates()) {
      if (format.access(predicate.name().text()) == null) {
        throw IsaCode.MISUSE.refusal(
            predicate.name().span(),
            "`" + predicate.name().text() + "` is no access function",
            "name one of this format");
      }
    }
    return new DataType(DataType.Kind.BITS, width, null, format);
  }

  private void checkNames() {
    var seen = new HashMap<String, Span>();
    Stream.concat(
            declared.fields().stream().map(Def.Field::name),
            declared.accesses().stream().map(Ex.Binding::name))
        .forEach(
            name -> {
              if (seen.putIfAbsent(name.text(), name.span()) instanceof Span first) {
                throw Findings.twice(name.span(), "`" + name.text() + "` is defined", first);
              }
            });
  }

  private Fields.Field field(Def.Field field) {
    Span span = field.name().span();
    DataType type = field.type() == null ? null : typer.sizedType(field.type(), frame);
    List<Fields.Run> runs =
        type != null && field.positions().isEmpty()
            ? List.of(
                new Fields.Run(taken.previousClearBit(width - 1) + 1 - type.width(), type.width()))
            : field.positions().stream().map(it -> typer.evaluator.run(it, width, frame)).toList();
    int bits = 0;
    for (Fields.Run run : runs) {
      if (run.low() < 0 || !taken.get(run.low(), run.low() + run.width()).isEmpty()) {
        throw IsaCode.DUPLICATE.refusal(
            span,
            "`"
                + field.name().text()
                + (run.low() < 0 ? "` does not fit in the format" : "` overlaps another field"),
            "give each of the " + width + " bits to one field");
      }
      taken.set(run.low(), run.low() + run.width());
      bits += run.width();
    }
    if (type != null && type.width() != bits) {
      throw IsaCode.WIDTH.refusal(
          span,
          "this field has %s bits, but its type is %s".formatted(bits, type),
          "make them agree");
    }
    return new Fields.Field(field.name(), type != null ? type : DataType.bits(bits), runs);
  }
}
