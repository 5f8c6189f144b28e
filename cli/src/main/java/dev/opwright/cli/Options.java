package dev.opwright.cli;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/**
 * Declares a command's arguments to picocli. Its annotations would take longer to read than a small
 * job takes to do. An option is spelled as in {@code "-o --output FILE"}, and is hidden if it has
 * no help.
 */
final class Options {
  /** Options that several commands share. */
  interface Group {
    void declare(Options options);
  }

  /** An option that is on the command line, under its longest name. */
  record Given(String name, Class<?> group) {}

  private record Binding(Class<?> group, Consumer<Object> setter) {}

  private record Declared(List<String> names, OptionSpec.Builder spec, Binding binding) {}

  private final CommandSpec command = CommandSpec.create();
  private final List<Declared> declared = new ArrayList<>();
  private final Map<ArgSpec, Binding> bindings = new IdentityHashMap<>();
  private Class<?> group = Subcommand.class;

  Options(Subcommand owner) {
    owner.declare(this);
  }

  /** The line of the overview, and what ends the command's help. */
  void about(String summary, String footer) {
    command.usageMessage().description(summary).footer(footer);
  }

  String summary() {
    return command.usageMessage().description()[0];
  }

  void include(Group shared) {
    Class<?> outer = group;
    group = shared.getClass();
    shared.declare(this);
    group = outer;
  }

  OptionSpec.Builder flag(String spelling, Consumer<Boolean> setter, String help) {
    return option(spelling, one(Boolean.class, setter), help)
        .type(boolean.class)
        .initialValue(false);
  }

  <T> OptionSpec.Builder value(String spelling, Class<T> type, Consumer<T> setter, String help) {
    return option(spelling, one(type, setter), help).type(type).arity("1");
  }

  /** An option that may be repeated. */
  <T> OptionSpec.Builder values(String spelling, Class<T> type, List<T> all, String help) {
    return option(spelling, each(type, all), help).type(List.class).auxiliaryTypes(type).arity("1");
  }

  /** The next argument that is no option. {@code arity} is "1" or "0..1". */
  <T> void parameter(String label, String arity, Class<T> type, Consumer<T> setter, String help) {
    add(positional(label, "", arity, help).type(type), one(type, setter));
  }

  /** All the remaining ones. {@code arity} is "0..*" or "1..*". */
  <T> void parameters(String label, String arity, Class<T> type, List<T> all, String help) {
    add(
        positional(label, "..*", arity, help).type(List.class).auxiliaryTypes(type),
        each(type, all));
  }

  void remove(String name) {
    declared.remove(find(name));
  }

  void addName(String name, String also) {
    find(name).spec.names(also, name);
  }

  /** For a command whose options start with one dash, so that {@code -do} is not {@code -d -o}. */
  void forbidClusters() {
    command.parser().posixClusteredShortOptionsAllowed(false);
  }

  /** The parser for all that is declared. Call it once. */
  CommandLine parser(String name) {
    for (Declared option : declared) {
      OptionSpec spec = option.spec.build();
      bindings.put(spec, option.binding);
      command.addOption(spec);
    }
    command.name(name).usageMessage().abbreviateSynopsis(true).width(100).longOptionsMaxWidth(28);
    command
        .parser()
        .expandAtFiles(false)
        .overwrittenOptionsAllowed(true)
        .caseInsensitiveEnumValuesAllowed(true);
    var parser = new CommandLine(command);
    Numbers.register(parser);
    return parser;
  }

  /**
   * Hands the setters what was parsed, even up to a mistake, and lists the options that were given.
   */
  List<Given> apply() {
    var given = new ArrayList<Given>();
    for (ArgSpec spec : command.args()) {
      if (!spec.originalStringValues().isEmpty()
          && bindings.get(spec) instanceof Binding binding
          && spec.getValue() instanceof Object value) {
        binding.setter.accept(value);
        if (spec instanceof OptionSpec option) {
          given.add(new Given(option.longestName(), binding.group));
        }
      }
    }
    return given;
  }

  private Declared find(String name) {
    return declared.stream().filter(it -> it.names.contains(name)).findFirst().orElseThrow();
  }

  private OptionSpec.Builder option(String spelling, Binding binding, String help) {
    List<String> words = List.of(spelling.split(" "));
    boolean hasLabel = !words.getLast().startsWith("-");
    List<String> names = hasLabel ? words.subList(0, words.size() - 1) : words;
    OptionSpec.Builder spec =
        OptionSpec.builder(names.toArray(new String[0])).description(help).hidden(help.isEmpty());
    declared.add(new Declared(names, hasLabel ? spec.paramLabel(words.getLast()) : spec, binding));
    return spec;
  }

  private PositionalParamSpec.Builder positional(
      String label, String upTo, String arity, String help) {
    return PositionalParamSpec.builder()
        .index(command.positionalParameters().size() + upTo)
        .paramLabel(label)
        .arity(arity)
        .required(arity.startsWith("1"))
        .description(help);
  }

  private void add(PositionalParamSpec.Builder builder, Binding binding) {
    PositionalParamSpec spec = builder.build();
    bindings.put(spec, binding);
    command.addPositional(spec);
  }

  private <T> Binding one(Class<T> type, Consumer<T> setter) {
    return new Binding(group, value -> setter.accept(type.cast(value)));
  }

  private <T> Binding each(Class<T> type, List<T> all) {
    return new Binding(group, values -> ((List<?>) values).forEach(it -> all.add(type.cast(it))));
  }
}
