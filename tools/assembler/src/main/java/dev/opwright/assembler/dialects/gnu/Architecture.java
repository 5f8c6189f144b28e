package dev.opwright.assembler.dialects.gnu;

import dev.opwright.assembler.directives.Control;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The extensions that a source has turned on, as the description's {@code gnu} section names them.
 */
final class Architecture implements Context.State {
  /** A version, and what parts it from the next extension. */
  private static final Pattern VERSION = Pattern.compile("(\\d+(?:p\\d+)?)?_*");

  /** Mnemonics that cannot be used for now, and why. */
  private record Bar(String mnemonic, String stem, String extension, boolean needed) {}

  private final Context context;
  private final dev.opwright.isa.model.Section facts;
  private final Deque<Set<String>> pushed = new ArrayDeque<>();
  private final List<Bar> bars = new ArrayList<>();
  private Set<String> enabled;

  private Architecture(Context context) {
    this.context = context;
    this.facts = context.processor.description().section("gnu");
    this.enabled = new HashSet<>(pairs("extensions").keySet());
  }

  static Architecture of(Context context) {
    return context.state(Architecture.class, () -> new Architecture(context));
  }

  /** The strings of a key, two by two. */
  Map<String, String> pairs(String key) {
    List<String> texts = facts.texts(key);
    var pairs = new LinkedHashMap<String, String>();
    for (int at = 0; at + 1 < texts.size(); at += 2) {
      pairs.put(texts.get(at), texts.get(at + 1));
    }
    return pairs;
  }

  /** Refuses an instruction that the extensions which are on do not give this meaning. */
  void check(Statement statement) {
    for (int at = 0; at < bars.size(); at++) {
      Bar bar = bars.get(at);
      if (statement.body().hasAt(statement.body().start(), bar.stem)
          && matches(bar.mnemonic, statement.word().toString().toLowerCase(Locale.ROOT))
          && context.instructions.matches(statement.body())) {
        throw statement
            .word()
            .mistake(
                AsmCode.BAD_SETTING,
                statement.word().quoted()
                    + (bar.needed
                            ? " needs the extension `%s`, which a line above has turned off"
                            : " is another instruction under the extension `%s`, which this"
                                + " processor lacks")
                        .formatted(bar.extension),
                (bar.needed ? "add it to" : "take it out of")
                    + " the architecture that the source names");
      }
    }
  }

  /** A pattern may end in a star. */
  static boolean matches(String pattern, String word) {
    return pattern.endsWith("*")
        ? word.regionMatches(0, pattern, 0, pattern.length() - 1)
        : pattern.equals(word);
  }

  void option(Statement statement) {
    Text operands = statement.operands();
    Text word = context.syntax.firstWord(operands);
    if (operands.isEmpty()) {
      context.operand(statement);
    } else if (word.toString().equals(facts.text("architecture_option", " "))) {
      List<Text> changes = context.operands(statement, 2, Integer.MAX_VALUE);
      changes.subList(1, changes.size()).forEach(this::change);
      return;
    }
    Control.OPTION.run(statement, context);
    if (operands.is("push")) {
      pushed.push(new HashSet<>(enabled));
    } else if (operands.is("pop") && !pushed.isEmpty()) {
      enabled = pushed.pop();
    }
    pairs("switches")
        .forEach(
            (extension, option) -> {
              if (word.is(option) && !context.options.off().contains(option)) {
                requireSwitch(word, option);
                enabled.add(extension);
              }
            });
    updateBars();
  }

  /** {@code .attribute TAG, VALUE}. Only the architecture changes any output. */
  void attribute(Statement statement) {
    List<Text> operands = context.operands(statement, 2, 2);
    String tag = operands.getFirst().toString();
    List<String> others = facts.texts("other_tags");
    if (facts.texts("architecture_tags").contains(tag)) {
      replace(operands.getLast(), context.strings.plain(operands.getLast()));
    } else if (!others.isEmpty()
        && !tag.matches("\\d+")
        && others.stream().noneMatch(it -> matches(it, tag))) {
      throw operands
          .getFirst()
          .mistake(
              AsmCode.BAD_SETTING,
              "there is no attribute `" + tag + "`",
              "there are "
                  + String.join(", ", facts.texts("architecture_tags"))
                  + ", "
                  + String.join(", ", others));
    }
  }

  /** {@code +NAME}, {@code -NAME} or a whole architecture. */
  private void change(Text written) {
    String text = written.toString();
    if (written.first() != '+' && written.first() != '-') {
      replace(written, written.first() == '=' ? text.substring(1) : text);
      return;
    }
    for (String extension : extensions(written, text.substring(1).strip())) {
      if (written.first() == '+') {
        enable(written, extension);
      } else {
        enabled.remove(extension);
        if (pairs("switches").get(extension) instanceof String option) {
          context.options.set(option, false);
        }
      }
    }
    updateBars();
  }

  private void replace(Text place, String architecture) {
    String base = facts.text("architecture", "");
    if (!architecture.startsWith(base)) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          "this source is for `%s`, but the processor is %s"
              .formatted(architecture, context.processor.description().name()),
          "name the right one with --isa");
    }
    List<String> extensions = extensions(place, architecture.substring(base.length()));
    enabled = new HashSet<>();
    pairs("switches").values().forEach(option -> context.options.set(option, false));
    extensions.forEach(extension -> enable(place, extension));
    updateBars();
  }

  private void enable(Text place, String extension) {
    if (pairs("switches").get(extension) instanceof String option) {
      requireSwitch(place, option);
      context.options.set(option, true);
    }
    if (enabled.add(extension) && pairs("implied").get(extension) instanceof String implied) {
      List.of(implied.split(" ")).forEach(other -> enable(place, other));
    }
  }

  private void requireSwitch(Text place, String option) {
    if (!context.processor.matcher().dependsOn(option)) {
      throw place.mistake(
          AsmCode.BAD_SETTING,
          "this turns `%s` on, but %s has no such instructions"
              .formatted(option, context.processor.description().name()),
          "name a processor that has them with --isa, or take this out");
    }
  }

  /** The names in a run such as {@code ab2p0_cd}. One with a version is given in both ways. */
  private List<String> extensions(Text place, String run) {
    var known =
        new ArrayList<>(List.of(String.join(" ", facts.texts("other_extensions")).split(" ")));
    List.of("extensions", "implied", "rivals", "switches")
        .forEach(key -> known.addAll(pairs(key).keySet()));
    var found = new ArrayList<String>();
    String rest = run;
    do {
      String word = rest.split("_", 2)[0].replaceFirst("\\d+(p\\d+)?$", "");
      String name =
          known.stream().anyMatch(it -> matches(it, word))
              ? word
              : word.substring(0, Math.min(1, word.length()));
      Matcher version = VERSION.matcher(rest).region(name.length(), rest.length());
      if (name.isEmpty()
          || known.stream().noneMatch(it -> matches(it, name))
          || !version.lookingAt()) {
        throw place.mistake(
            AsmCode.BAD_SETTING,
            "there is no extension `" + word + "`",
            "correct it, or take it out");
      }
      found.add(name);
      found.add(name + Objects.requireNonNullElse(version.group(1), ""));
      rest = rest.substring(version.end());
    } while (!rest.isEmpty());
    return found;
  }

  private void updateBars() {
    bars.clear();
    for (boolean needed : List.of(true, false)) {
      pairs(needed ? "extensions" : "rivals")
          .forEach(
              (extension, mnemonics) -> {
                if (enabled.contains(extension) != needed) {
                  List.of(mnemonics.split(" "))
                      .forEach(it -> bars.add(new Bar(it, it.replace("*", ""), extension, needed)));
                }
              });
    }
  }
}
