package dev.opwright.generator.decoder;

import dev.opwright.generator.source.Block;
import dev.opwright.generator.source.FormulaCode;
import dev.opwright.generator.source.Language;
import dev.opwright.generator.source.Language.Type;
import dev.opwright.generator.source.Signature;
import dev.opwright.generator.source.Signature.State;
import dev.opwright.generator.source.Unit;
import dev.opwright.generator.text.Identifiers;
import dev.opwright.isa.behaviour.Expr;
import dev.opwright.isa.model.NumberStyle;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Written;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** The functions that print an operand and give its number, from its bits. */
record OperandCode(Unit unit, int cellBytes) {
  private static final Signature PRINTER =
      new Signature(State.READS, Type.VOID, Signature.OUT, Signature.BITS);
  private static final Signature VALUE = new Signature(State.READS, Type.LONG, Signature.BITS);

  void put(Block body, String text) {
    if (!text.isEmpty()) {
      body.add("put(out, " + unit.language.string(text) + ");");
    }
  }

  /** What an accessor gives: a register's index, or the number in the text, or else the bits. */
  String value(Operand operand, String bits) {
    Expr.Read element = operand.element();
    Written.Number number = operand.number();
    String value =
        element != null
            ? formulas(VALUE).value(element.index())
            : number == null ? "bits" : formulas(VALUE).number(number.shown(), number.type());
    if (value.equals("bits")) {
      return bits;
    }
    String function =
        unit.once(
            List.of("value", value),
            "valueOf" + Identifiers.capitalised(operand.name()),
            name -> unit.define(name, VALUE, Block.of("return " + value + ";")));
    return unit.language.method(function, bits);
  }

  String printer(Operand operand) {
    return unit.once(
        List.of("print", operand.name(), operand.written()),
        "print" + Identifiers.capitalised(operand.name()),
        name -> unit.define(name, PRINTER, print(operand)));
  }

  private Block print(Operand operand) {
    var body = new Block();
    if (operand.members() instanceof Written.Members members) {
      long earlier = 0;
      for (Map.Entry<Integer, String> member : members.printed().entrySet()) {
        var text = new Block();
        if (earlier != 0) {
          text.when(
              List.of(anyOf(earlier)),
              Block.of("put(out, " + unit.language.string(members.joint()) + ");"));
        }
        put(text, member.getValue());
        body.when(List.of(anyOf(1L << member.getKey())), text);
        earlier |= 1L << member.getKey();
      }
    }
    if (!operand.written().isEmpty() && operand.written().getFirst() instanceof Written.Names) {
      body.add(unit.language.type(Type.TEXT) + "name = " + names(operand) + "(bits);");
      body.when(
          List.of("name != " + unit.language.nullText()),
          Block.of("put(out, name);").add("return;"));
    }
    Written.Number number = operand.number();
    if (number != null) {
      put(body, number.before());
      printNumber(body, number);
      put(body, number.after());
    }
    return body;
  }

  private String anyOf(long mask) {
    return "(bits & " + unit.language.number(mask) + ") != 0";
  }

  private void printNumber(Block body, Written.Number number) {
    NumberStyle style = number.style();
    String value = formulas(PRINTER).number(number.shown(), number.type());
    if (style.notation() == NumberStyle.Notation.FLOAT) {
      body.add("putDouble(out, " + formulas(PRINTER).value(number.shown()) + ");");
      return;
    }
    if (number.type().isSigned()) {
      body.add(
          unit.language.type(Type.LONG)
              + "magnitude = putSign(out, "
              + value
              + ", "
              + style.signAlways()
              + ");");
      value = "magnitude";
    } else if (style.signAlways()) {
      put(body, "+");
    }
    put(body, style.mark());
    int radix =
        switch (style.notation()) {
          case HEX, UPPER_HEX -> 16;
          case OCTAL -> 8;
          case BINARY -> 2;
          default -> 10;
        };
    char ten = style.notation() == NumberStyle.Notation.UPPER_HEX ? 'A' : 'a';
    body.add("putDigits(out, %s, %s, %s, '%s');".formatted(value, radix, style.digits(), ten));
  }

  private String names(Operand operand) {
    // A switch takes an int, so a wide operand's names are confirmed within their cases.
    boolean wide = operand.width() >= Integer.SIZE;
    var cases = new TreeMap<Integer, Block>();
    operand.written().stream()
        .takeWhile(way -> way instanceof Written.Names)
        .flatMap(way -> ((Written.Names) way).byBits().keySet().stream())
        .distinct()
        .forEach(
            bits -> {
              String name = Objects.requireNonNull(operand.nameOf(bits));
              cases
                  .computeIfAbsent((int) (bits & Integer.MAX_VALUE), _ -> new Block())
                  .when(
                      wide ? List.of("bits == " + unit.language.number(bits)) : List.of(),
                      Block.of("return " + unit.language.string(name) + ";"));
            });
    String function = unit.name("nameOf" + Identifiers.capitalised(operand.name()));
    String selector = "(int) " + (wide ? unit.language.slice("bits", 0, 31) : "bits");
    var signature = new Signature(State.STATIC, Type.TEXT, Signature.BITS);
    unit.defineSwitch(function, signature, selector, cases, Integer::toString);
    return function;
  }

  private FormulaCode formulas(Signature within) {
    Language language = unit.language;
    String address = language.field("address");
    String cells =
        language.cast(
            Type.LONG,
            cellBytes == 1
                ? language.field("length")
                : "(" + language.field("length") + " / " + cellBytes + ")");
    return new FormulaCode(
        unit,
        within,
        leaf ->
            leaf instanceof Expr.Address(int width, boolean next)
                ? language.slice(next ? "(" + address + " + " + cells + ")" : address, 0, width)
                : "bits");
  }
}
