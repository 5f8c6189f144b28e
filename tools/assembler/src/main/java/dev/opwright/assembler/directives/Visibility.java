package dev.opwright.assembler.directives;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.List;
import java.util.Locale;

/** The directives that say who sees a name, and what it names. */
public final class Visibility {
  /** Exports names, which must be defined. {@code global name:} also defines the label. */
  public static final Directive EXPORT =
      Directive.of((statement, context) -> keep(statement, context, true), Trait.NEUTRAL);

  public static final Directive KEEP =
      Directive.of((statement, context) -> keep(statement, context, false), Trait.NEUTRAL);

  /** Makes names global, whichever object defines them. */
  public static final Directive GLOBAL =
      Directive.of(
          (statement, context) -> declare(statement, context, Linkage.GLOBAL), Trait.NEUTRAL);

  public static final Directive WEAK =
      Directive.of(
          (statement, context) -> declare(statement, context, Linkage.WEAK), Trait.NEUTRAL);

  /** Makes names private to a use of a macro, or to a procedure. */
  public static final Directive LOCAL = Directive.of(Visibility::local, Trait.NEUTRAL);

  public static final Directive TYPE = Directive.of(Visibility::type, Trait.NEUTRAL);
  public static final Directive SIZE = Directive.of(Visibility::size, Trait.NEUTRAL);

  private Visibility() {}

  private static void keep(Statement statement, Context context, boolean exported) {
    for (Text item : context.list(statement)) {
      Text word = context.syntax.firstWord(item);
      boolean defines = item.after(word.end()).is(":");
      Text written = defines ? word : item;
      if (defines) {
        context.label(word, context.sections.here());
      }
      Binding name = context.names.peek(context.name(written));
      name.linkage = exported && !name.isGlobal() ? Linkage.GLOBAL : name.linkage;
      name.used = true;
      context.out.request(new Request.Keep(written, name.name, exported));
    }
  }

  private static void declare(Statement statement, Context context, Linkage linkage) {
    for (Text written : context.list(statement)) {
      Binding name = context.names.peek(context.name(written));
      name.linkage =
          name.linkage == Linkage.LOCAL || name.linkage == Linkage.GLOBAL ? linkage : name.linkage;
    }
  }

  private static void local(Statement statement, Context context) {
    for (Text written : context.list(statement)) {
      if (!context.names.declareLocal(context.name(written))) {
        throw statement
            .word()
            .mistake(AsmCode.UNBALANCED, "`local` belongs in a macro or a procedure");
      }
    }
  }

  /** {@code .type NAME[,] TYPE}. */
  private static void type(Statement statement, Context context) {
    Text operands = statement.operands();
    Text word =
        operands.part(
            operands.start(),
            context.dialect.labels.endOfLabel(operands, operands.start(), context.syntax));
    Binding name = context.names.toDefine(context.name(word));
    Text type = operands.after(word.end());
    type = type.first() == ',' ? type.after(type.start() + 1) : type;
    String kind = context.strings.plain(type).toLowerCase(Locale.ROOT);
    int mark = kind.startsWith("stt_") ? 4 : "@%#".indexOf(type.first()) >= 0 ? 1 : 0;
    Symbol.Kind chosen =
        switch (kind.substring(mark)) {
          case "function", "func" -> Symbol.Kind.FUNCTION;
          case "object", "gnu_unique_object", "common" -> Symbol.Kind.OBJECT;
          case "notype" -> name.kind;
          default ->
              throw (type.isEmpty() ? operands : type)
                  .mistake(
                      AsmCode.UNSUPPORTED,
                      "this type of symbol is not supported",
                      "the types are `@function`, `@object` and `@notype`");
        };
    name.kind = name.isLabel() || !name.isDefined() ? chosen : name.kind;
    if (kind.endsWith("unique_object") && !name.isGlobal()) {
      name.linkage = Linkage.GLOBAL;
    }
  }

  private static void size(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 2, 2);
    context.names.toDefine(context.name(operands.getFirst())).size =
        context.parse(operands.getLast());
  }
}
