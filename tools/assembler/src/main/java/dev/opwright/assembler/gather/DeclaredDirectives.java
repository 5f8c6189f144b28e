package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directives that the description declares. They come before the dialect's of the same name.
 */
final class DeclaredDirectives {
  /** How often one may stand for another. */
  private static final int MAX_DEPTH = 8;

  private final Map<String, List<Description.Directive>> byWord = new HashMap<>();
  private boolean marksNextLabel;
  private int depth;

  DeclaredDirectives(Description description) {
    for (Description.Directive it : description.assembly().directives()) {
      byWord.computeIfAbsent(it.spelling().split(" ", 2)[0], _ -> new ArrayList<>()).add(it);
    }
  }

  /** The directive of a word in lower case, given the dialect's own. */
  @Nullable Directive find(String word, @Nullable Directive ofDialect) {
    return byWord.get(word) instanceof List<Description.Directive> declared
        ? Directive.of(
            (statement, context) -> run(declared, ofDialect, statement, context),
            Directive.Trait.ALONE)
        : ofDialect;
  }

  /** Sees each label as it is defined. */
  void defined(Binding label) {
    if (marksNextLabel && !label.temporary && !label.hidden) {
      label.kind = Symbol.Kind.FUNCTION;
      marksNextLabel = false;
    }
  }

  private void run(
      List<Description.Directive> declared,
      @Nullable Directive ofDialect,
      Statement statement,
      Context context) {
    Text body = statement.body();
    for (Description.Directive it : declared) {
      int end = endOfMatch(it.spelling(), body);
      if (end >= 0) {
        run(it, body, end, context);
        return;
      }
    }
    if (context.options.setByLine(body)) {
      return;
    } else if (ofDialect == null) {
      throw body.mistake(
          AsmCode.UNSUPPORTED,
          context.processor.description().name() + " has no directive " + body.quoted(),
          Stream.concat(
                  declared.stream()
                      .filter(it -> it.effect() != Description.Directive.Effect.ERROR)
                      .map(Description.Directive::spelling),
                  context.options.linesOf(statement.word().toString()))
              .collect(
                  Collectors.collectingAndThen(
                      Collectors.joining("`, `"),
                      all -> all.isEmpty() ? null : "it has `" + all + "`")));
    }
    ofDialect.run(statement.as(ofDialect), context);
  }

  /** Where a spelling's own words end in a statement; -1 if it is not spelled so. */
  private static int endOfMatch(String spelling, Text body) {
    int at = body.start();
    for (String word : spelling.split(" ")) {
      if (word.equals("*")) {
        return at;
      }
      int end = at + word.length();
      if (!body.hasAt(at, word)
          || (Character.isLetterOrDigit(word.charAt(word.length() - 1))
              && Character.isLetterOrDigit(body.at(end)))) {
        return -1;
      }
      at = body.skipSpace(end);
    }
    return at >= body.end() ? at : -1;
  }

  private void run(Description.Directive directive, Text body, int end, Context context) {
    switch (directive.effect()) {
      case NONE -> {}
      case FUNCTION -> marksNextLabel = true;
      case POOL -> context.pools.place();
      case ERROR ->
          throw body.mistake(
              AsmCode.UNSUPPORTED,
              "the directive " + body.quoted() + " is not supported",
              directive.text());
      case STATEMENT -> {
        String[] around = directive.text().split("\\*", 2);
        var rewriting = new Rewriting(body);
        rewriting.replace(body.start(), end, around[0]);
        rewriting.replace(body.end(), body.end(), around.length > 1 ? around[1] : "");
        runOther(context.statements.first(rewriting.result().after(0)), body, context);
      }
    }
  }

  private void runOther(Statement other, Text written, Context context) {
    if (depth == MAX_DEPTH || other.label() != null || other.next() >= 0) {
      throw written.mistake(
          AsmCode.BAD_SETTING,
          "the description lets this directive stand for itself, for a label, or for several"
              + " statements");
    }
    depth++;
    try {
      if (other.directive() instanceof Directive directive) {
        directive.run(other, context);
      } else {
        context.dialect.instruction(other, context);
      }
    } finally {
      depth--;
    }
  }
}
