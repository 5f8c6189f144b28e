package dev.opwright.assembler.dialects.sjasmplus;

import dev.opwright.assembler.gather.Context;
import dev.opwright.assembler.gather.Directive;
import dev.opwright.assembler.gather.Directive.Trait;
import dev.opwright.assembler.gather.Statement;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Paging;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.assembler.text.Text;
import dev.opwright.images.zx.BasicState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code DEVICE} chooses the memory that bytes are written into, and {@link Slots} its pages. */
final class Devices implements Context.State {
  /** The device and the pages that some fragments are written into. */
  record Mapping(Device device, Paging paging) {}

  /** A line that chooses a device. */
  record Choice(Text place, int fragment, Device.Model model) {}

  static final Directive DEVICE =
      Directive.of((statement, context) -> of(context).choose(statement, context), Trait.NEUTRAL);
  static final Directive DEFINE =
      Directive.of((statement, context) -> of(context).define(statement, context), Trait.NEUTRAL);

  /** The premise that the source has one {@code DEVICE}, which then holds from its first line. */
  private static final String ONLY = "device ";

  /** Without a device, {@code SAVEBIN} still saves what was written. */
  private final Device none = new Device(new Device.Model("NONE", 0x10000, 1, List.of(0)), -1);

  final List<Choice> choices = new ArrayList<>();
  private final NavigableMap<Integer, Mapping> mappings =
      new TreeMap<>(Map.of(-1, new Mapping(none, none.paging())));
  private final Map<String, Device.Model> defined = new HashMap<>();
  private final Map<String, Device> byName = new HashMap<>();
  private final List<Text> savesWithoutDevice = new ArrayList<>();

  /** The source's only device, by the premises. */
  private @Nullable Device only;

  /** What the last {@code DEVICE} has named, which a later line may still define. */
  private String named = "";

  private int namedRamtop;
  private int statements;
  private boolean wasNeededEarlier;

  /** Whether the source has changed a page. */
  boolean isBanked;

  static Devices of(Context context) {
    return context.state(Devices.class, Devices::new);
  }

  static void start(Context context) {
    for (String premise : context.premises().usedNames()) {
      if (premise.startsWith(ONLY)) {
        String[] words = premise.substring(ONLY.length()).split(" ");
        List<Integer> numbers = Stream.of(words).skip(1).map(Integer::valueOf).toList();
        var device =
            new Device(
                new Device.Model(
                    words[0], numbers.get(1), numbers.get(2), numbers.subList(3, numbers.size())),
                numbers.getFirst());
        of(context).only = device;
        of(context).enter(device, context);
      }
    }
  }

  private Device.@Nullable Model model(String name) {
    return defined.get(name) instanceof Device.Model own ? own : Device.Model.named(name);
  }

  Mapping at(int fragment) {
    return Objects.requireNonNull(mappings.floorEntry(fragment)).getValue();
  }

  Mapping current() {
    return mappings.lastEntry().getValue();
  }

  boolean isDevice(Mapping mapping) {
    return mapping.device != none;
  }

  /** The mapping here, for something that needs a device. */
  Mapping require(Text asker) {
    if (!isDevice(current())) {
      wasNeededEarlier = true;
      throw asker.mistake(
          AsmCode.BAD_SETTING,
          asker.quoted() + " needs a device, and there is none here",
          "put a `DEVICE` above this line");
    }
    return current();
  }

  /** Notes a line that saves memory, which a source with no device at all may do too. */
  void noteSave(Text place) {
    if (!isDevice(current())) {
      wasNeededEarlier = true;
      savesWithoutDevice.add(place);
    }
  }

  /** Has the bytes that follow go to a device, with the pages that it has now. */
  void enter(Device device, Context context) {
    mappings.put(context.sections.split(), new Mapping(device, device.paging()));
    context.forecasts.settlesAddresses = device != none && !context.sections.regions().isFloating();
    if (device != none) {
      LabelPages.of(context).listen(context);
    }
  }

  private void choose(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 1, 2);
    String written = operands.getFirst().toString();
    String name = written.toUpperCase(Locale.ROOT);
    wasNeededEarlier |=
        statements++ == 0
            && (context.out.position() > 0
                || context.out.names().stream().anyMatch(Binding::isLabel));
    named = name;
    long ramtop =
        operands.size() > 1
            ? context.decide(operands.getLast(), statement)
            : BasicState.USUAL_RAMTOP;
    Device.Model model = only != null && only.model.name().equals(name) ? only.model : model(name);
    if (name.equals("NONE")) {
      Slots.of(context).change(() -> enter(none, context), context);
      return;
    } else if (model == null) {
      wasNeededEarlier = true;
      throw operands
          .getFirst()
          .mistake(
              AsmCode.BAD_SETTING,
              "there is no device `" + written + "`",
              "there are " + Device.Model.KNOWN + "; `DEFDEVICE` defines others");
    } else if (model.hasBasic() && ramtop != -1 && (ramtop < 0x5D00 || ramtop > 0xFFFF)) {
      throw operands
          .getLast()
          .mistake(AsmCode.OUT_OF_RANGE, "RAMTOP is from 0x5D00 to 0xFFFF, or -1");
    }
    namedRamtop = (int) ramtop;
    // Sjasmplus finds an earlier device only by its name in capitals, and otherwise makes a new
    // one.
    Device device =
        only != null
            ? only
            : byName.get(written) instanceof Device known ? known : new Device(model, namedRamtop);
    byName.putIfAbsent(name, device);
    Slots.of(context).change(() -> enter(device, context), context);
    choices.add(new Choice(statement.body(), context.sections.fragment(), model));
  }

  /** {@code DEFDEVICE NAME, SLOT_SIZE, PAGE_COUNT[, FIRST_PAGE, ...]}. */
  private void define(Statement statement, Context context) {
    List<Text> operands = context.operands(statement, 3, Integer.MAX_VALUE);
    String name = context.name(operands.getFirst()).toUpperCase(Locale.ROOT);
    int size = Slots.within(operands.get(1), 0x100, 0x10000, "a slot's size", context);
    int count = Slots.within(operands.get(2), 1, 1024, "the number of pages", context);
    int slots = Math.ceilDiv(0x10000, size);
    context.operands(statement, 3, 3 + slots);
    var pages = new ArrayList<Integer>();
    for (int slot = 0; slot < slots; slot++) {
      pages.add(
          3 + slot < operands.size()
              ? Slots.within(operands.get(3 + slot), 0, count - 1, "a page", context)
              : Math.min(pages.isEmpty() ? 0 : pages.getLast() + 1, count - 1));
    }
    var model = new Device.Model(name, size, count, List.copyOf(pages));
    if (name.equals("NONE") || model(name) instanceof Device.Model other && !other.equals(model)) {
      throw operands
          .getFirst()
          .mistake(AsmCode.DUPLICATE, "there is already a device `" + name + "`");
    }
    defined.put(name, model);
  }

  @Override
  public void endOfObject(Context context) {
    var premises = new HashSet<>(context.premises().usedNames());
    premises.removeIf(it -> it.startsWith(ONLY));
    if (statements == 1
        && (wasNeededEarlier || only != null)
        && model(named) instanceof Device.Model it) {
      premises.add(
          Stream.concat(
                  Stream.of(ONLY + named, namedRamtop, it.slotSize(), it.pageCount()),
                  it.firstPages().stream())
              .map(String::valueOf)
              .collect(Collectors.joining(" ")));
    }
    context.revise(context.premises().withUsedNames(premises));
    for (Text place : choices.isEmpty() ? List.<Text>of() : savesWithoutDevice) {
      context.report(
          place
              .finding(AsmCode.BAD_SETTING, "there is no device here whose memory could be saved")
              .withHelp("put a `DEVICE` above this line"));
    }
    if (choices.isEmpty() || !isBanked && context.sections.regions().isFloating()) {
      return;
    }
    Text place = choices.getFirst().place;
    mappings
        .tailMap(0, true)
        .forEach(
            (fragment, mapping) -> {
              Paging it = mapping.paging;
              context.out.request(
                  new Request.Paged(
                      place,
                      fragment,
                      isDevice(mapping)
                          ? new Paging(
                              it.slotSize(), it.pages(), it.firstPages(), it.wrapping(), isBanked)
                          : null));
            });
    if (!context.sections.regions().isFloating()) {
      context.out.request(new Request.SourceLevelData(place, SourceLevelData.of(context)::write));
    }
  }
}
