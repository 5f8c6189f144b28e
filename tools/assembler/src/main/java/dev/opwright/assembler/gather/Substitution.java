package dev.opwright.assembler.gather;

import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Rewriting;
import dev.opwright.assembler.text.Syntax;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Puts text in the place of parameters and defines. */
public final class Substitution {
  /** A define may stand for another, so many deep. */
  private static final int MAX_ROUNDS = 20;

  /** A define with parameters. */
  private record Template(List<String> parameters, Text body) {}

  private final Map<String, Template> templates = new HashMap<>();
  private final Syntax syntax;
  private final MacroRule rule;
  private final boolean ignoreCase;
  private int predefined;

  /** Whether anything has ever been defined. */
  private boolean hasDefined;

  final Map<String, List<String>> arrays = new HashMap<>();
  private final Map<String, String> defines = new HashMap<>();

  Map<String, String> arguments = Map.of();

  Substitution(Syntax syntax, MacroRule rule, boolean ignoreCase) {
    this.rule = rule;
    this.syntax = syntax;
    this.ignoreCase = ignoreCase;
  }

  public String key(String word) {
    return ignoreCase ? word.toLowerCase(Locale.ROOT) : word;
  }

  /** Defines a word that starts with an underscore, at no cost to sources that never use it. */
  public void predefine(String word, String text) {
    define(word, text);
    predefined++;
  }

  public void define(String word, String text) {
    hasDefined = true;
    defines.put(key(word), text);
  }

  public void define(String word, List<String> parameters, Text body) {
    hasDefined = true;
    templates.put(key(word), new Template(parameters, body));
  }

  /** The items of an array of texts, which is empty if it is new. */
  public List<String> array(String word) {
    hasDefined = true;
    return arrays.computeIfAbsent(key(word), _ -> new ArrayList<>());
  }

  public void undefine(String word) {
    predefined = 0;
    arrays.remove(key(word));
    templates.remove(key(word));
    defines.remove(key(word));
  }

  public void undefineAll() {
    predefined = 0;
    arrays.clear();
    templates.clear();
    defines.clear();
  }

  /** The text of a define that has no parameters and is no array. */
  public @Nullable String text(String word) {
    return defines.get(key(word));
  }

  public boolean isArray(String word) {
    return !arrays.isEmpty() && arrays.containsKey(key(word));
  }

  /** Those of the open macro, where {@link MacroRule#argumentsAreDefines}. */
  public Map<String, String> arguments() {
    return arguments;
  }

  public boolean isDefined(String word) {
    return arrays.containsKey(key(word))
        || defines.containsKey(key(word))
        || templates.containsKey(key(word));
  }

  /** Whether a line may have something to replace. */
  boolean appliesTo(Text line) {
    return hasDefined
        && (defines.size() != predefined
            || predefined > 0 && line.chars().indexOf('_', line.start(), line.end()) >= 0
            || !arrays.isEmpty()
            || !templates.isEmpty());
  }

  public Text applyDefines(Text line) {
    Text text = line;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      Text before = text;
      text = replaceWords(templates.isEmpty() ? before : applyTemplates(before), defines, false);
      if (text == before) {
        return text;
      }
    }
    throw line.after(line.start())
        .mistake(AsmCode.ENDLESS, "a define in this line stands for itself");
  }

  private Text applyTemplates(Text line) {
    var rewriting = new Rewriting(line);
    for (int at = line.start(); at < line.end() && !syntax.startsComment(line, at); ) {
      int end = syntax.endOfWord(line, at);
      if (call(line, at, end) instanceof MacroRule.Call(List<Text> given, int callEnd)
          && !hasCall(line, end, callEnd)) {
        Template template =
            Objects.requireNonNull(templates.get(key(line.part(at, end).toString())));
        Text name = line.part(at, end);
        end = callEnd;
        if (given.size() != template.parameters.size()) {
          throw line.part(at, end)
              .mistake(
                  AsmCode.ARGUMENTS,
                  "expected `%s(%s)`".formatted(name, String.join(", ", template.parameters)));
        }
        var values = new HashMap<String, String>();
        for (int index = 0; index < given.size(); index++) {
          values.put(key(template.parameters.get(index)), given.get(index).toString());
        }
        rewriting.replace(at, end, replaceWords(template.body, values, true).toString().strip());
      }
      at = end > at ? end : syntax.step(line, at);
    }
    return rewriting.result();
  }

  private MacroRule.@Nullable Call call(Text line, int from, int to) {
    Template template = to > from ? templates.get(key(line.part(from, to).toString())) : null;
    return template == null
        ? null
        : rule.callOfDefine(line, line.part(from, to), template.parameters.size(), syntax);
  }

  /** A use within the arguments of another is replaced first, since it may take commas. */
  private boolean hasCall(Text line, int from, int to) {
    for (int at = from; at < to; ) {
      int end = syntax.endOfWord(line, at);
      if (call(line, at, end) != null) {
        return true;
      }
      at = end > at ? end : syntax.step(line, at);
    }
    return false;
  }

  private static int endOfPart(Text line, int from) {
    int at = from;
    while (Character.isLetterOrDigit(line.at(at)) || line.at(at) == '_') {
      at++;
    }
    return at;
  }

  /** Whole words outside strings and comments. In a macro, {@code ##} and {@code &} join words. */
  public Text replaceWords(Text line, Map<String, String> values, boolean joins) {
    var rewriting = new Rewriting(line);
    Function<String, @Nullable String> lookUp = part -> values.get(key(part));
    String chars = line.chars();
    int limit = line.end();
    for (int at = line.skipSpace(line.start()), before = line.start();
        at < limit;
        before = at, at = line.skipSpace(at)) {
      char c = chars.charAt(at);
      int end;
      if (joins && c == '#' && line.at(at + 1) == '#') {
        end = line.skipSpace(at + 2);
        rewriting.replace(before, end, "");
      } else if (syntax.startsComment(line, at)) {
        break;
      } else if (syntax.startsName(c) || Syntax.isDigit(c)) {
        end = syntax.endOfWord(chars, at + 1, limit);
        if (values.get(key(chars.substring(at, end))) instanceof String value) {
          rewriting.replace(at, end, value);
        } else {
          rule.replaceWithin(line.part(at, end), lookUp, rewriting);
        }
      } else if (joins && c == '&' && joinsLabel(line, at, values)) {
        end = at + 1;
        rewriting.replace(at, end, "");
      } else if (c == '$' || c == '#' && syntax.marksHex('#') && syntax.isWord('#')) {
        end = endOfPart(line, at + 1);
      } else {
        end = c == '"' || c == '\'' ? syntax.step(line, at) : at + 1;
      }
      at = end;
    }
    return rewriting.result();
  }

  /** In an operand, {@code a&b} is an operator; only a label or first word is joined by it. */
  private boolean joinsLabel(Text line, int at, Map<String, String> values) {
    int first = line.skipSpace(line.start());
    for (int position = first; position < at; position++) {
      if (line.at(position) <= ' ') {
        return false;
      }
    }
    return values.containsKey(key(line.part(at + 1, syntax.endOfWord(line, at + 1)).toString()));
  }
}
