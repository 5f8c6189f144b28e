package dev.opwright.assembler;

import dev.opwright.assembler.dialects.acme.AcmeDialect;
import dev.opwright.assembler.dialects.ca65.Ca65Dialect;
import dev.opwright.assembler.dialects.gnu.GnuDialect;
import dev.opwright.assembler.dialects.opwright.OpwrightDialect;
import dev.opwright.assembler.dialects.pasmo.PasmoDialect;
import dev.opwright.assembler.dialects.sjasmplus.SjasmplusDialect;
import dev.opwright.assembler.gather.DialectSpec;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.diagnostics.Suggestions;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A way to read source where assemblers disagree; docs/dialects.md lists the differences. */
public enum Dialect {
  /** Every common spelling that does not conflict with another. */
  OPWRIGHT,
  PASMO,
  SJASMPLUS,
  GNU,
  CA65,
  ACME;

  /** Only the dialect in use is loaded. */
  DialectSpec spec() {
    return switch (this) {
      case OPWRIGHT -> new OpwrightDialect();
      case PASMO -> new PasmoDialect();
      case SJASMPLUS -> new SjasmplusDialect();
      case GNU -> new GnuDialect();
      case CA65 -> new Ca65Dialect();
      case ACME -> new AcmeDialect();
    };
  }

  /**
   * A switch that is named after a dialect starts on only there, and GNU as starts with some off.
   */
  public Set<String> optionsOff(Processor processor) {
    return processor.description().assembly().options().stream()
        .map(Description.Option::name)
        .filter(
            name ->
                named(name).filter(it -> it != this).isPresent()
                    || (this == GNU
                        && processor
                            .description()
                            .section("gnu")
                            .texts("options_off")
                            .contains(name)))
        .collect(Collectors.toUnmodifiableSet());
  }

  /** The dialect of a name, in any letter case. */
  public static Optional<Dialect> named(String name) {
    return Arrays.stream(values()).filter(it -> it.name().equalsIgnoreCase(name)).findFirst();
  }

  /**
   * The dialect that a processor's description names, or else ours.
   *
   * @throws Refusal if there is none of that name
   */
  public static Dialect of(Processor processor) {
    var facts = processor.description().section("assembly");
    String name = facts.text("dialect", OPWRIGHT.name());
    return named(name)
        .orElseThrow(
            () ->
                new Refusal(
                    new Diagnostic.AtPlace(
                        AsmCode.BAD_SETTING,
                        Objects.requireNonNull(facts.entries().get("dialect")).span(),
                        "there is no dialect `" + name + "`",
                        Suggestions.didYouMean(
                            name,
                            Stream.of(values()).map(Dialect::toString).toList(),
                            "the dialects are " + Arrays.toString(values())),
                        List.of())));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
