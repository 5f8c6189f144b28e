package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.directives.Destinations;
import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Expression;
import dev.opwright.assembler.object.Expression.Infix;
import dev.opwright.assembler.object.Expression.Literal;
import dev.opwright.assembler.object.Operator;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * {@code DEVICE} chooses the memory that bytes are written into, and that {@code SAVEBIN} saves.
 */
final class Devices implements Context.State {
  static final Directive DEVICE =
      Directive.of((statement, context) -> of(context).choose(statement, context), Trait.NEUTRAL);
  static final Directive SAVEBIN =
      Directive.of(
          (statement, context) -> of(context).saves.add(Destinations.save(statement, context)),
          Trait.NEUTRAL);

  /** These start as BASIC leaves a Spectrum. */
  private static final String WITH_BASIC = "ZXSPECTRUM(48|128|256|512|1024|2048|4096|8192)";

  private static final String ZEROED = "ZXSPECTRUMNEXT|NOSLOT64K|AMSTRADCPC(464|6128|PLUS)";
  private static final long USUAL_RAMTOP = 0x5D5B;

  private static final class Device {
    List<Request.Preset> presets = List.of();
  }

  private static final Device NONE = new Device();

  /** The device from each fragment on. */
  private final NavigableMap<Integer, Device> chosen = new TreeMap<>(Map.of(-1, NONE));

  private final Map<String, Device> byName = new HashMap<>();
  private final List<Request.Save> saves = new ArrayList<>();

  private static Devices of(Context context) {
    return context.state(Devices.class, Devices::new);
  }

  private void choose(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    String written = operands.getFirst().toString();
    String name = written.toUpperCase(Locale.ROOT);
    // Sjasmplus finds an earlier device only by its name in capitals, and otherwise makes a new
    // one.
    Device device = name.equals("NONE") ? NONE : byName.get(written);
    if (device == null) {
      device = new Device();
      if (name.matches(WITH_BASIC)) {
        device.presets =
            afterBasic(
                operands.size() > 1 ? ramtop(operands.getLast(), statement, context) : USUAL_RAMTOP,
                name);
      } else if (!name.matches(ZEROED)) {
        throw operands
            .getFirst()
            .mistake(
                AsmCode.BAD_SETTING,
                "there is no device `" + written + "`",
                "there are ZXSPECTRUM48, ZXSPECTRUM128 to 8192, ZXSPECTRUMNEXT, NOSLOT64K,"
                    + " AMSTRADCPC464, AMSTRADCPC6128, AMSTRADCPCPLUS and NONE");
      }
      byName.putIfAbsent(name, device);
    }
    chosen.put(context.sections.split(), device);
  }

  private static long ramtop(Text written, Statement statement, Context context) {
    long ramtop = context.decide(written, statement);
    if (ramtop != -1 && (ramtop < 0x5D00 || ramtop > 0xFFFF)) {
      throw written.mistake(AsmCode.OUT_OF_RANGE, "RAMTOP is from 0x5D00 to 0xFFFF, or -1");
    }
    return ramtop;
  }

  /** The screen's attributes; and the system variables, the stack and the graphics from the ROM. */
  private static List<Request.Preset> afterBasic(long ramtop, String name) {
    String instead =
        "save only what the source has filled, or start with zeros by `DEVICE " + name + ",-1`";
    return ramtop == -1
        ? List.of()
        : List.of(
            new Request.Preset(0x5800, 0x5B00, (byte) 0x38, null),
            new Request.Preset(0x5C00, 0x5CCE, (byte) 0, instead),
            new Request.Preset(ramtop - 3, ramtop + 1, (byte) 0, instead),
            new Request.Preset(0xFF58, 0x10000, (byte) 0, instead));
  }

  /** The only device of a source holds from its first line. */
  private Device at(int fragment) {
    return (chosen.size() == 2 ? chosen.lastEntry() : chosen.floorEntry(fragment)).getValue();
  }

  @Override
  public void endOfObject(Context context) {
    for (Request.Save save : saves) {
      Device device = at(save.fragment());
      if (device == NONE && chosen.size() > 1) {
        context.report(
            save.place()
                .finding(AsmCode.BAD_SETTING, "there is no device here whose memory could be saved")
                .withHelp("put a `DEVICE` above this line"));
        continue;
      }
      // A length of 0 means the rest of the memory.
      Expression length =
          save.length() instanceof Expression given
              ? new Expression.Choice(
                  given, given, new Infix(Operator.SUBTRACT, new Literal(0x10000), save.start()))
              : null;
      context.out.request(
          new Request.Save(
              save.place(),
              save.fragment(),
              save.file(),
              save.start(),
              length,
              new Request.Ram(fragment -> at(fragment) == device, device.presets)));
    }
  }
}
