package dev.opwright.assembler.dialects.ca65;

import dev.opwright.assembler.directives.Blocks;
import dev.opwright.assembler.directives.Reservations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Expression.Use;
import dev.opwright.assembler.object.Linkage;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Procedures and scopes with their sizes, and the names that a source exports. */
final class Scopes implements Context.State {
  static final Directive PROCEDURE =
      Directive.of((statement, context) -> of(context).open(statement, ".endproc", context));
  static final Directive SCOPE =
      Directive.of(
          (statement, context) -> of(context).open(statement, ".endscope", context), Trait.ALONE);
  static final Directive EXPORT =
      Directive.of((statement, context) -> of(context).declare(statement, context), Trait.NEUTRAL);

  /** A scope is no name, so its size is kept under a name that no source can write. */
  private static final String SIZE = " size";

  /** A name that is to be global if this source defines it; {@code required} if it must. */
  private record Export(Text word, Binding name, boolean required) {}

  private final List<Export> exports = new ArrayList<>();

  /** For each named scope, how many names there were when it was opened. */
  private final Map<String, Integer> opened = new HashMap<>();

  static Scopes of(Context context) {
    return context.state(Scopes.class, Scopes::new);
  }

  private void open(Statement statement, String closer, Context context) {
    Text name = statement.operands();
    // The size of addresses may follow, which changes nothing where they have 16 bits.
    if (name.toString().matches("(?i)\\w+\\s*:\\s*(near|abs|absolute)")) {
      name = context.syntax.firstWord(name);
    }
    open(statement, name, closer, context);
  }

  private void open(Statement statement, Text name, String closer, Context context) {
    boolean isProcedure = statement.says("proc");
    if (name.isEmpty() && !isProcedure) {
      Blocks.open(statement, closer, context.names.enterPrivate(), context);
      return;
    }
    String word = context.name(name);
    String section = context.sections.name();
    Position start = context.sections.here();
    if (isProcedure) {
      context.label(name, start);
    }
    Runnable leave = enter(word, context);
    Blocks.open(
        statement,
        closer,
        () -> {
          leave.run();
          Position end = context.sections.endOf(section);
          Expression size = Reservations.count(new Infix(Operator.SUBTRACT, end, start), context);
          // With all its bytes in other segments, ca65 and its manual disagree, so it has no size.
          if (!size.equals(Expression.ZERO) || context.sections.fragment() == start.fragment()) {
            setSize(word, name, size, context);
          }
        },
        context);
  }

  Runnable enter(String name, Context context) {
    Runnable leave = context.names.enter(name);
    opened.putIfAbsent(context.names.prefix(), context.out.names().size());
    return leave;
  }

  static void setSize(String name, Text place, Expression size, Context context) {
    Binding holder = context.names.toDefine(name + SIZE);
    context.out.define(holder, place, size, Symbol.Kind.CONSTANT);
    holder.hidden = true;
  }

  /** The size of a scope, a structure or a member, or else that of a labelled line. */
  static Expression sizeOf(Text call, Text name, Context context) {
    Binding holder = Ca65Functions.lookUp(name, SIZE, context).resolved();
    return holder.isDefined()
        ? new Use(holder.name, call)
        : new Expression.SizeOf(
            new Use(context.out.use(Ca65Functions.lookUp(name, "", context)).name, name));
  }

  /** {@code .export}, {@code .import} and {@code .global}: {@code NAME[: SIZE][ = VALUE], ...}. */
  private void declare(Statement statement, Context context) {
    String directive = statement.word().toString().toLowerCase(Locale.ROOT);
    for (Text item : context.list(statement)) {
      Text word = context.syntax.firstWord(item);
      Text rest = item.after(word.end());
      Binding name = context.names.peek(context.name(word));
      boolean isShort = directive.endsWith("zp");
      if (rest.first() == ':' && rest.at(rest.start() + 1) != '=') {
        Text size = context.syntax.firstWord(rest.after(rest.start() + 1));
        isShort = size.is("zeropage") || size.is("zp") || size.is("direct");
        if (!isShort && !size.is("absolute") && !size.is("abs") && !size.is("near")) {
          throw rest.mistake(
              AsmCode.UNSUPPORTED, "the sizes of addresses are `zeropage` and `absolute`");
        }
        rest = rest.after(size.end());
      }
      int assigns = rest.first() == '=' ? 1 : rest.hasAt(rest.start(), ":=") ? 2 : 0;
      if (assigns > 0) {
        Ca65Directives.CONSTANT.run(
            new Statement(word, false, rest, rest.start() + assigns, null, -1), context);
      } else if (!rest.isEmpty()) {
        throw rest.mistake(AsmCode.SYNTAX, "unexpected " + rest.quoted() + " after the name");
      }
      if (isShort) {
        AddressSizes.of(context).declaredShort.add(name);
      }
      if (directive.contains("forceimport")) {
        context.out.request(new Request.Keep(word, name.name, false));
      } else if (!directive.contains("import")) {
        exports.add(new Export(word, name, directive.contains("export")));
      }
    }
  }

  @Override
  public void endOfObject(Context context) {
    exports.forEach(export -> export(export, context));
    // Unlike a name, a scope must exist before it is used, so ca65 has taken the outer one.
    for (Binding name : opened.isEmpty() ? List.<Binding>of() : context.out.names()) {
      String scope = name.text().substring(0, name.text().lastIndexOf('.') + 1);
      if (name.used
          && name.place() instanceof Text place
          && name.name.index() < opened.getOrDefault(scope, 0)
          && hidesAnother(scope, name.name.index())) {
        context.report(
            place
                .finding(
                    AsmCode.DEFINED_LATER,
                    "a line above this scope names `"
                        + name.text()
                        + "`, and may mean the outer scope of that name")
                .withHelp("start that name with `::`, or rename one scope"));
      }
    }
  }

  /** Whether a scope around this one had a scope of the same name when there were so many names. */
  private boolean hidesAnother(String scope, int names) {
    int start = scope.lastIndexOf('.', scope.length() - 2) + 1;
    for (int outer = start; outer > 0; ) {
      outer = scope.lastIndexOf('.', outer - 2) + 1;
      if (opened.getOrDefault(scope.substring(0, outer) + scope.substring(start), Integer.MAX_VALUE)
          <= names) {
        return true;
      }
    }
    return false;
  }

  /** Other sources know a name without its scopes. */
  private static void export(Export export, Context context) {
    Binding name = export.name.resolved();
    Binding global = context.names.peekGlobal(export.word.toString());
    name.used = true;
    if (!name.isDefined()) {
      if (export.required) {
        context.report(
            export.word.finding(
                AsmCode.UNKNOWN_NAME,
                export.word.quoted() + " is to be exported, but is not defined"));
      }
      return;
    } else if (global != name
        && !(global.value instanceof Use alias && alias.name() == name.name)) {
      global = global.isDefined() ? context.out.name(export.word.toString()) : global;
      context.out.define(
          global, export.word, new Use(name.name, export.word), Symbol.Kind.CONSTANT);
    }
    global.linkage = Linkage.GLOBAL;
  }
}
