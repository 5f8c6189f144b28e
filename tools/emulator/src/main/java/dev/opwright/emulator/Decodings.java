package dev.opwright.emulator;

import dev.opwright.emulator.engine.CodeCache;
import dev.opwright.emulator.engine.Core;
import dev.opwright.emulator.engine.Execution;
import dev.opwright.emulator.engine.Fetcher;
import dev.opwright.emulator.engine.Op;
import dev.opwright.emulator.engine.Tuning;
import dev.opwright.emulator.memory.Space;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Modes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The decoded and translated code for each setting of the modes. Most processors have only one. */
final class Decodings implements Space.Listener {
  /** All that rests on one way of decoding. */
  static final class Decoding {
    final Fetcher fetcher;
    final CodeCache code;
    Interpreter interpreter;

    private Decoding(Fetcher fetcher, CodeCache code, Interpreter interpreter) {
      this.fetcher = fetcher;
      this.code = code;
      this.interpreter = interpreter;
    }
  }

  private final Processor processor;
  private final Core core;
  private final Predicate<Op> isSpecial;
  private final boolean translates;
  private final Modes modes;
  private final @Nullable Decoding[] bySetting;
  private Tuning tuning = Tuning.USUAL;

  /** Those that have been needed so far. */
  final List<Decoding> all = new ArrayList<>();

  Decodings(Processor processor, Core core, Predicate<Op> isSpecial, boolean translates) {
    this.processor = processor;
    this.core = core;
    this.isSpecial = isSpecial;
    this.translates = translates;
    this.modes = processor.description().modes();
    this.bySetting = new Decoding[modes.settings()];
  }

  /** The one that the state asks for now. */
  Decoding current() {
    int setting = modes.isEmpty() ? 0 : modes.setting(new Execution(core, null)::value);
    Decoding found = bySetting[setting];
    if (found == null) {
      var fetcher = new Fetcher(processor, core, setting);
      var code = new CodeCache(core, fetcher, isSpecial);
      found = new Decoding(fetcher, code, new Interpreter(core, code, tuning, translates));
      bySetting[setting] = found;
      all.add(found);
    }
    return found;
  }

  void restartWith(Tuning other) {
    tuning = other;
    all.forEach(it -> it.interpreter = new Interpreter(core, it.code, tuning, translates));
    rearranged();
  }

  void forget(long address) {
    for (Decoding it : all) {
      if (it.code.find(address) instanceof Op op) {
        it.code.drop(op);
      }
    }
  }

  @Override
  public void codeWritten(long address) {
    for (Decoding it : all) {
      it.code.codeWritten(address);
    }
  }

  @Override
  public void rearranged() {
    for (Decoding it : all) {
      it.code.rearranged();
    }
  }

  @Override
  public void strayed() {
    for (Decoding it : all) {
      it.code.strayed();
    }
  }
}
