package dev.opwright.assembler.gather;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.Symbol;
import dev.opwright.isa.encode.Match;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directives that the description declares. They come before the dialect's of the same name.
 */
final class DeclaredDirectives {
  /** How often one may stand for another. */
  private static final int MAX_DEPTH = 8;

  private static final Pattern WORD = Pattern.compile("[\\w.$]+");

  private final Map<String, List<Description.Directive>> byWord = new HashMap<>();
  private final Map<String, String> nicknames = new HashMap<>();
  private final List<String> naming = new ArrayList<>();
  private boolean marksNextLabel;
  private int depth;

  DeclaredDirectives(Description description) {
    for (Description.Directive it : description.assembly().directives()) {
      byWord.computeIfAbsent(it.spelling().split(" ", 2)[0], _ -> new ArrayList<>()).add(it);
      if (it.effect() == Description.Directive.Effect.NICKNAME) {
        naming.add(it.spelling());
      }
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

  /** Takes a statement such as {@code count .req r4}; false if it is none. */
  boolean givesNickname(Statement statement, Context context) {
    for (String spelling : naming) {
      int end = endOfMatch(spelling, statement.operands());
      if (end >= 0) {
        Text register = statement.operands().after(end);
        String word = context.substitution.key(register.toString());
        String meant = nicknames.getOrDefault(word, word);
        if (context.processor.stateNames().find(meant) == null) {
          throw register.mistake(AsmCode.SYNTAX, "expected a register");
        }
        String name = statement.word().toString();
        if (context.processor.stateNames().find(name) != null
            || !nicknames.getOrDefault(context.substitution.key(name), meant).equals(meant)) {
          throw statement
              .word()
              .mistake(
                  AsmCode.DUPLICATE, statement.word().quoted() + " is another register already");
        }
        casesOf(name, context).forEach(it -> nicknames.put(it, meant));
        context.instructions.plain.forget();
        return true;
      }
    }
    return false;
  }

  /** As in GNU as, a nickname also counts in capitals and in small letters. */
  private static Stream<String> casesOf(String name, Context context) {
    return Stream.of(name, name.toUpperCase(Locale.ROOT), name.toLowerCase(Locale.ROOT))
        .map(context.substitution::key);
  }

  /** An instruction with registers for their nicknames. In a number, such a word is a symbol. */
  Statement withRegisters(Statement statement, Context context) {
    if (nicknames.isEmpty()) {
      return statement;
    }
    context.instructions.plain.passOver();
    Text body = statement.body();
    int skipped = statement.wordEnd() - body.start();
    var words = new ArrayList<Text>();
    for (Matcher word = WORD.matcher(body.toString()); word.find(); ) {
      if (word.start() >= skipped
          && nicknames.containsKey(context.substitution.key(word.group()))) {
        words.add(body.part(body.start() + word.start(), body.start() + word.end()));
      }
    }
    while (!words.isEmpty()) {
      var rewriting = new Rewriting(body);
      var starts = new ArrayList<Integer>();
      int shift = -body.start();
      for (Text word : words) {
        String register = nicknames.getOrDefault(context.substitution.key(word.toString()), "");
        rewriting.replace(word.start(), word.end(), register);
        starts.add(word.start() + shift);
        shift += register.length() - (word.end() - word.start());
      }
      Text changed = rewriting.result().after(0);
      List<Match.Argument> numbers =
          context.instructions.match(changed) instanceof Match match
              ? match.arguments()
              : List.of();
      int symbol =
          starts.stream().map(at -> isInAny(numbers, changed.start() + at)).toList().indexOf(true);
      if (symbol < 0) {
        return context.statements.first(changed);
      }
      words.remove(symbol);
    }
    return statement;
  }

  private static boolean isInAny(List<Match.Argument> numbers, int at) {
    return numbers.stream().anyMatch(it -> it.start() <= at && at < it.end());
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
      case NICKNAME -> throw body.mistake(AsmCode.SYNTAX, "expected a name before this directive");
      case FORGET -> {
        Text name = body.after(end);
        if (!nicknames.keySet().removeAll(casesOf(name.toString(), context).toList())) {
          throw name.mistake(AsmCode.SYNTAX, "expected a name that stands for a register");
        }
      }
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
