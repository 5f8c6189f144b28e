package dev.opwright.assembler.dis;

import dev.opwright.assembler.dis.Labels.Term;
import dev.opwright.assembler.gather.Trial;
import dev.opwright.isa.behaviour.Formulas;
import dev.opwright.isa.decode.Form;
import dev.opwright.isa.encode.Lengths;
import dev.opwright.isa.model.Description.Option;
import dev.opwright.isa.model.Modes;
import dev.opwright.isa.model.Operand;
import dev.opwright.isa.model.Spelling;
import dev.opwright.isa.model.Written;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes instructions so that they assemble to the same bytes. Each is assembled on trial, and
 * where it gives other bytes, its encoding is forced: by another spelling, by an option, or else by
 * {@code .encoding}.
 */
final class InstructionWriter {
  /** A branch with less room than this, in cells, takes even a linker's spelling to get more. */
  private static final int ROOM = 64;

  /** One way to write an instruction. */
  private record Wording(Spelling spelling, int way) {}

  /** An instruction without labels, and the option that may stay off for it. */
  private record Key(ByteBuffer bytes, @Nullable Option off) {}

  private record Repeat(String text, @Nullable Option off) {}

  private static final int MAX_REPEATED = 200_000;

  /** Real code repeats most of its instructions, and trials are slow. */
  private final Map<Key, Repeat> repeated = new HashMap<>();

  private final Program program;
  private final SourceStyle style;
  private final Trial trial;
  private final Labels labels;
  private final DataWriter data;
  private final SourceText out;
  private final @Nullable Aliases aliases;

  /** The option that is off. It stays so for the next instructions of the same length. */
  private @Nullable Option off;

  private int lengthWhileOff;
  private int setting;

  /** Whether an earlier line has yet to grow, so that a branch from here may start out of reach. */
  private boolean startedShort;

  InstructionWriter(
      Program program,
      SourceStyle style,
      Labels labels,
      DataWriter data,
      SourceText out,
      @Nullable Aliases aliases) {
    this.program = program;
    this.style = style;
    this.trial = style.trial;
    this.labels = labels;
    this.data = data;
    this.out = out;
    this.aliases = aliases;
  }

  /** Gives the instruction's length. */
  int write(Block block, int at) {
    declareModes(program.settingAt(block, at));
    var line = new Line(block, at);
    out.anchor(labels.anchorAt(block.place(at)));
    if (line.key != null && repeated.get(line.key) instanceof Repeat known) {
      switchOff(known.off);
      lengthWhileOff = line.bytes.length;
      out.statement(known.text);
      return line.bytes.length;
    }
    if (!line.isPortable() || !line.write()) {
      data.numbers(line.bytes, 0, line.bytes.length, line.text(line.usual, Term::text));
    }
    return line.bytes.length;
  }

  private void declareModes(int wanted) {
    if (wanted != setting) {
      Modes modes = program.processor.description().modes();
      for (Option option : program.processor.description().assembly().options()) {
        if (modes.off(wanted ^ setting).contains(option.name())) {
          out.directive(modes.off(wanted).contains(option.name()) ? option.off() : option.on());
        }
      }
      setting = wanted;
      trial.setModesOff(modes.off(setting));
      repeated.clear();
    }
  }

  /** Leaves every option on. */
  void finish() {
    switchOff(null);
  }

  private void switchOff(@Nullable Option option) {
    if (!Objects.equals(off, option)) {
      if (off != null) {
        out.directive(off.on());
      }
      if (option != null) {
        out.directive(option.off());
      }
      off = option;
    }
  }

  private final class Line {
    final Block block;
    final Form form;
    final long address;
    final byte[] bytes;
    final long[] fields;
    final @Nullable Term[] terms;
    final Wording usual;
    final @Nullable Key key;

    /** Whether an operand has a label, and whether one counts from the instruction. */
    boolean hasLabel;

    boolean counts;

    Line(Block block, int at) {
      this.block = block;
      form = Objects.requireNonNull(program.formAt(block, at));
      address = block.addressOf(at);
      bytes = Arrays.copyOfRange(block.bytes, at, at + form.length());
      fields = form.readFields(block.bytes, at);
      terms = new Term[fields.length];
      usual = new Wording(form.spellings().getFirst(), -1);
      for (int slot = 0; slot < fields.length; slot++) {
        if (labels.operand(block.place(at), slot) instanceof Term term && suits(slot, term)) {
          terms[slot] = term;
          hasLabel |= term.block() != null;
          counts |= term.block() != null && term.whole() && Tracker.isRelative(number(slot));
        }
      }
      boolean plain = true;
      for (Term term : terms) {
        plain &= term == null;
      }
      key =
          plain
              ? new Key(ByteBuffer.wrap(bytes), bytes.length == lengthWhileOff ? off : null)
              : null;
    }

    Written.Number number(int slot) {
      return Objects.requireNonNull(form.operand(slot).number());
    }

    /** A byte that holds an address names a fixed place, such as a restart or the zero page. */
    boolean suits(int slot, Term term) {
      if (term.block() == null) {
        return !term.whole() || !Tracker.isRelative(number(slot));
      }
      return !term.whole()
          || Tracker.isRelative(number(slot))
          || form.operand(slot).width() > Byte.SIZE
          || program.mask <= 0xFF;
    }

    /** Other assemblers lack some instructions, and do not branch round the end of memory. */
    boolean isPortable() {
      if (style.reader != SourceStyle.Reader.OTHER) {
        return true;
      }
      for (int slot = 0; slot < fields.length; slot++) {
        if (form.operand(slot).number() instanceof Written.Number number
            && Formulas.usesAddress(number.shown())
            && Math.abs(shown(number, slot) - address) > program.mask >>> 1) {
          return false;
        }
      }
      return !style.lacks(form, text(usual, _ -> null));
    }

    boolean write() {
      if (off != null && bytes.length == lengthWhileOff && attempt(usual, off)) {
        return true;
      }
      if (style.reader == SourceStyle.Reader.GNU && hasModifier() && isPlainUnderSomeOption()) {
        // GNU as never shortens an instruction with a modifier.
        switchOff(null);
        out.statement(text(usual, Term::text));
        return true;
      }
      // With room to grow, a branch still reaches when code is put between it and its target.
      for (int at = 0; counts && at < form.spellings().size(); at++) {
        var wording = new Wording(form.spellings().get(at), -1);
        if (trial.lengths(numeric(wording), null) instanceof Lengths lengths
            && lengths.most() > bytes.length
            && (!Aliases.isLinkers(wording.spelling, program.processor) || barelyReaches())
            && attempt(wording, null)) {
          return true;
        }
      }
      if (attempt(usual, null)) {
        return true;
      }
      for (Wording wording : otherWordings()) {
        if (attempt(wording, null)) {
          return true;
        }
      }
      if (style.reader == SourceStyle.Reader.OTHER) {
        return withoutLabels();
      }
      for (Option option : program.processor.description().assembly().options()) {
        if (!program.processor.description().modes().names().contains(option.name())
            && attempt(usual, option)) {
          lengthWhileOff = bytes.length;
          return true;
        }
      }
      if (trial.givesWhenForced(bytes, numeric(usual), address, form)) {
        switchOff(null);
        out.statement(
            ".encoding " + HexFormat.of().formatHex(bytes) + " " + text(usual, Term::text));
        return true;
      }
      return withoutLabels();
    }

    boolean barelyReaches() {
      return trial.length(numeric(usual), address + ROOM, null) != bytes.length
          || trial.length(numeric(usual), address - ROOM, null) != bytes.length;
    }

    boolean hasModifier() {
      return Arrays.stream(terms).anyMatch(it -> it != null && it.text().endsWith(")"));
    }

    boolean isPlainUnderSomeOption() {
      return program.processor.description().assembly().options().stream()
          .anyMatch(it -> trial.gives(bytes, numeric(usual), address, it.name()));
    }

    boolean withoutLabels() {
      if (Arrays.stream(terms).allMatch(Objects::isNull)) {
        return false;
      }
      Arrays.fill(terms, null);
      hasLabel = false;
      counts = false;
      return write();
    }

    List<Wording> otherWordings() {
      int ways =
          IntStream.range(0, fields.length)
              .map(slot -> form.operand(slot).written().size())
              .max()
              .orElse(1);
      var wordings = new ArrayList<Wording>();
      for (Spelling spelling : form.spellings()) {
        for (int way = 0; way < ways && spelling.option() == null; way++) {
          wordings.add(new Wording(spelling, way));
        }
      }
      return wordings;
    }

    boolean attempt(Wording wording, @Nullable Option option) {
      String name = option == null ? null : option.name();
      String numeric = numeric(wording);
      if (!trial.gives(bytes, numeric, address, name) || !keepsLength(wording, numeric, name)) {
        return false;
      }
      switchOff(option);
      String text =
          aliases != null && alias(aliases, wording, name) instanceof String alias
              ? alias
              : text(wording, Term::text);
      out.statement(text);
      if (key != null
          && repeated.size() < MAX_REPEATED
          && trial.lengthAnywhere(text, name) == bytes.length) {
        repeated.put(key, new Repeat(text, option));
      }
      return true;
    }

    /** The alias, if it gives the same bytes and has the same lengths as the wording. */
    @Nullable String alias(Aliases aliases, Wording wording, @Nullable String option) {
      String alias = aliases.text(form, fields, address);
      if (alias == null || !trial.gives(bytes, alias, address, option)) {
        return null;
      }
      List<Term> named = Arrays.stream(terms).filter(Objects::nonNull).toList();
      if (named.isEmpty()) {
        return keepsLength(wording, alias, option) ? alias : null;
      }
      int slot = Arrays.asList(terms).indexOf(named.getFirst());
      String number = number(slot).style().format(shown(number(slot), slot), number(slot).type());
      return counts
              && named.size() == 1
              && alias.endsWith(" " + number)
              && Objects.equals(
                  trial.lengths(alias, option), trial.lengths(numeric(wording), option))
          ? alias.substring(0, alias.length() - number.length()) + named.getFirst().text()
          : null;
    }

    /**
     * Sizes start at their least, and addresses with them. So a line that depends on an address may
     * settle in another form than the one that it has on trial, unless it starts in that form.
     */
    boolean keepsLength(Wording wording, String numeric, @Nullable String option) {
      if (!(trial.lengths(numeric, option) instanceof Lengths lengths) || lengths.areEqual()) {
        return true;
      } else if (counts && style.reader == SourceStyle.Reader.GNU && leavesRun()) {
        // GNU as gives a branch out of its section the longest form.
        return false;
      } else if (lengths.least() == bytes.length && (!startedShort || (hasLabel && !leavesRun()))) {
        return true;
      } else if (!hasLabel) {
        return trial.lengthAnywhere(numeric, option) == bytes.length;
      }
      String lowest =
          text(wording, it -> it.block() == null ? null : style.number(it.block().run.address, 1));
      boolean grows =
          Arrays.stream(terms).allMatch(it -> it == null || it.whole())
              && trial.lengthAnywhere(lowest, option) == bytes.length;
      startedShort |= grows;
      return grows;
    }

    boolean leavesRun() {
      return Arrays.stream(terms)
          .anyMatch(it -> it != null && it.block() != null && it.block().run != block.run);
    }

    /** The text with each label's value in its place, for a trial. */
    String numeric(Wording wording) {
      return text(wording, it -> it.whole() && !counts ? style.number(it.target(), 1) : null);
    }

    /** Where {@code words} gives null for a term, the operand is written as it is printed. */
    String text(Wording wording, Function<Term, @Nullable String> words) {
      return wording.spelling.render(slot -> operand(slot, wording.way, words)).strip();
    }

    /** An operand in one of its ways; a name stays as it is. */
    String operand(int slot, int way, Function<Term, @Nullable String> words) {
      Operand operand = form.operand(slot);
      String name = operand.nameOf(fields[slot]);
      Written.Number number =
          way >= 0
                  && way < operand.written().size()
                  && operand.written().get(way) instanceof Written.Number chosen
              ? chosen
              : operand.number();
      if (name != null || number == null) {
        return String.valueOf(name);
      }
      boolean sameNumber = number.shown().equals(number(slot).shown());
      String text = terms[slot] instanceof Term term && sameNumber ? words.apply(term) : null;
      return number.before()
          + (text == null
              ? number.style().format(shown(number, slot), number.type())
              : number.style().signAlways() ? "+" + text : text)
          + number.after();
    }

    long shown(Written.Number number, int slot) {
      return Formulas.evaluate(number.shown(), fields[slot], address, address + form.cells());
    }
  }
}
