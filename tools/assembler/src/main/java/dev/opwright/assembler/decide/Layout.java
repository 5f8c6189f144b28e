package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Arithmetic;
import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Encodings;
import dev.opwright.assembler.object.Evaluator;
import dev.opwright.assembler.object.Expression.Position;
import dev.opwright.assembler.object.Name;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.ObjectId;
import dev.opwright.assembler.object.Regions;
import dev.opwright.assembler.object.Request;
import dev.opwright.assembler.object.Unit;
import dev.opwright.assembler.text.AsmCode;
import dev.opwright.diagnostics.Diagnostic;
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.diagnostics.Refusal;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The state of one link: its objects, what their names mean, and where their fragments lie. */
public final class Layout implements Evaluator.Tables {
  public final Processor processor;
  public final Description description;
  public final Regions regions;
  public final LinkOptions options;
  public final Diagnostics findings;
  public final Evaluator evaluator;
  public final Encodings encodings;
  public final List<LinkedObject> objects = new ArrayList<>();
  public final List<PlacedSection> sections = new ArrayList<>();
  public final List<Binding> names = new ArrayList<>();
  public final List<Request> requests = new ArrayList<>();

  /** Each module, library and test, with the names that it uses. */
  public final Map<Unit, List<Name>> units = new LinkedHashMap<>();

  /** The definition that each global name has. */
  public final Map<String, Binding> exported = new LinkedHashMap<>();

  public final Set<Unit> swept = new HashSet<>();

  /** The addresses of the words that must change when relocatable code moves. */
  public List<Long> relocations = List.of();

  private final Map<ObjectId, LinkedObject> byId = new HashMap<>();
  private LinkedObject latest;
  private @Nullable ObjectId latestId;
  private int fragmentCount;

  Layout(
      Processor processor,
      List<ObjectFile> files,
      Regions regions,
      LinkOptions options,
      Diagnostics findings) {
    this.processor = processor;
    this.description = processor.description();
    this.regions = regions;
    this.options = options;
    this.findings = findings;
    if (files.isEmpty()) {
      throw new Refusal(
          Diagnostic.ofBuild(
                  AsmCode.BAD_SETTING, "nothing is linked, since nothing refers to the archives")
              .withHelp("give an object too, or name a symbol with --entry or -u"));
    }
    files.forEach(this::add);
    latest = objects.getFirst();
    // Stored objects bring their own values of truth, so only the width of numbers must agree.
    Arithmetic arithmetic =
        files.stream()
            .map(ObjectFile::arithmetic)
            .filter(it -> !it.equals(Arithmetic.EXACT))
            .findFirst()
            .orElse(Arithmetic.EXACT);
    for (ObjectFile file : files) {
      if (file.arithmetic().bits() != arithmetic.bits()
          || file.arithmetic().signed() != arithmetic.signed()) {
        findings.add(
            Diagnostic.ofBuild(
                    AsmCode.BAD_SETTING,
                    "%s counts with %d bits, but another input with %d"
                        .formatted(file.id().name(), file.arithmetic().bits(), arithmetic.bits()))
                .withHelp("assemble all with one dialect"));
      }
    }
    evaluator = new Evaluator(arithmetic, this);
    encodings = new Encodings(processor, evaluator);
  }

  public LinkedObject add(ObjectFile file) {
    var object = new LinkedObject(file, fragmentCount);
    fragmentCount += object.fragments.size();
    objects.add(object);
    byId.put(file.id(), object);
    sections.addAll(object.sections);
    names.addAll(object.names);
    requests.addAll(file.requests());
    units.putAll(file.units());
    return object;
  }

  private LinkedObject object(ObjectId id) {
    if (latestId != id) {
      latestId = id;
      latest = Objects.requireNonNull(byId.get(id));
    }
    return latest;
  }

  @Override
  public Binding binding(Name name) {
    return object(name.object()).bindings[name.index()];
  }

  @Override
  public PlacedFragment location(Position position) {
    return object(position.object()).fragments.get(position.fragment());
  }

  /** What places the sections, if the regions do not. */
  public @Nullable Placer placer() {
    return options.placement() instanceof Placer it && it.placesSections() ? it : null;
  }

  /** The name that the program starts at, if it is defined. A global one comes first. */
  public @Nullable Binding entry() {
    String wanted = options.roots().entry();
    if (exported.get(wanted) instanceof Binding global) {
      return global;
    }
    for (Binding name : names) {
      if (name.hasText(wanted) && name.isDefined()) {
        return name;
      }
    }
    return null;
  }

  /** Whether a name is defined in something that the program holds. */
  public boolean isLive(Binding name) {
    return !swept.contains(name.unit)
        && !(name.value instanceof Position at && !location(at).owner.live);
  }

  public <R extends Request> List<R> requests(Class<R> kind) {
    return requests.stream().filter(kind::isInstance).map(kind::cast).toList();
  }

  public boolean isExecutable() {
    return regions.isExecutable();
  }

  /** The highest address of the code's memory. */
  public long lastAddress() {
    return regions.areas().getFirst().last();
  }
}
