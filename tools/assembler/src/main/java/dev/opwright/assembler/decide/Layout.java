package dev.opwright.assembler.decide;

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
import dev.opwright.diagnostics.Diagnostics;
import dev.opwright.isa.Processor;
import dev.opwright.isa.model.Description;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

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

  public final Set<Unit> swept = new HashSet<>();

  /** The addresses of the words that must change when relocatable code moves. */
  public List<Long> relocations = List.of();

  private final Map<ObjectId, LinkedObject> byId = new IdentityHashMap<>();
  private LinkedObject latest;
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
    files.forEach(this::add);
    latest = objects.getFirst();
    evaluator = new Evaluator(latest.file.arithmetic(), this);
    encodings = new Encodings(processor, evaluator);
  }

  LinkedObject add(ObjectFile file) {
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
    if (latest.file.id() != id) {
      latest = Objects.requireNonNull(byId.get(id));
    }
    return latest;
  }

  @Override
  public Binding binding(Name name) {
    return object(name.object()).names.get(name.index());
  }

  @Override
  public PlacedFragment location(Position position) {
    return object(position.object()).fragments.get(position.fragment());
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
