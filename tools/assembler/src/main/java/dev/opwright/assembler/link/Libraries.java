package dev.opwright.assembler.link;

import dev.opwright.assembler.elf.ObjectReader;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.diagnostics.inputs.Inputs;
import dev.opwright.images.ImageCode;
import dev.opwright.images.ImageFiles;
import dev.opwright.images.elf.Archive;
import dev.opwright.images.elf.ElfFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Reads objects and archives, and takes from the archives what the program needs. */
public final class Libraries {
  private static final int MAGIC_BYTES = 8;

  private record Offer(int position, String archive, Archive.Member member) {}

  private final ObjectReader reader;

  /** The objects that stand at each position of the command, in the order in which they came. */
  private final Map<Integer, List<ObjectFile>> objects = new TreeMap<>();

  private final Map<String, Offer> offers = new HashMap<>();
  private final Set<Archive.Member> taken = new HashSet<>();
  private final Set<String> defined = new HashSet<>();
  private final Deque<String> wanted = new ArrayDeque<>();

  /** The objects whose names are not yet among those. Only archives make that necessary. */
  private final List<ObjectFile> unsearched = new ArrayList<>();

  public Libraries(ObjectReader reader) {
    this.reader = reader;
  }

  /**
   * Whether a file is an object or an archive, by its ending or its first bytes. One that cannot be
   * read is neither.
   */
  public static boolean isLinkable(Path file) {
    boolean byEnding = List.of("o", "a").contains(ImageFiles.ending(file));
    // ACME's sources end in .a too, so there the contents decide.
    if (ImageFiles.ending(file).equals("o") || !Files.isRegularFile(file)) {
      return byEnding;
    }
    try (InputStream in = Inputs.open(file)) {
      byte[] start = in.readNBytes(MAGIC_BYTES);
      return ElfFile.recognises(ByteBuffer.wrap(start))
          || Archive.recognises(start)
          || byEnding && start.length > 1 && start[0] == '!' && start[1] == '<';
    } catch (IOException _) {
      return false;
    }
  }

  public void add(int position, ObjectFile object) {
    objects.computeIfAbsent(position, _ -> new ArrayList<>()).add(object);
    unsearched.add(object);
  }

  /** Adds an object or an archive. With {@code whole}, every member of an archive is taken. */
  public void add(int position, Path file, boolean whole) {
    byte[] bytes = ImageFiles.readBytes(file);
    String name = file.toString();
    if (!Archive.recognises(bytes)) {
      add(position, reader.read(name, ByteBuffer.wrap(bytes)));
      return;
    }
    Archive archive = archive(name, bytes);
    if (whole) {
      archive.members().forEach(member -> take(new Offer(position, name, member)));
    } else if (archive.index().isEmpty()) {
      for (Archive.Member member : archive.members()) {
        ObjectReader.definedIn(ObjectReader.open(name + "(" + member.name + ")", member.data))
            .forEach(it -> offers.putIfAbsent(it, new Offer(position, name, member)));
      }
    } else {
      archive
          .index()
          .forEach(
              (symbol, member) -> offers.putIfAbsent(symbol, new Offer(position, name, member)));
    }
  }

  private static Archive archive(String name, byte[] bytes) {
    return Archive.read(
        bytes,
        reason ->
            ImageCode.BAD_ELF.refusal(
                name + " is no valid archive: " + reason, "make it again with `ar rcs`"));
  }

  public static List<String> definedIn(Path file) {
    byte[] bytes = ImageFiles.readBytes(file);
    return List.copyOf(
        Archive.recognises(bytes)
            ? archive(file.toString(), bytes).index().keySet()
            : ObjectReader.definedIn(
                ObjectReader.open(file.toString(), ByteBuffer.wrap(bytes)), false));
  }

  private void take(Offer offer) {
    if (taken.add(offer.member)) {
      add(
          offer.position,
          reader.read(offer.archive + "(" + offer.member.name + ")", offer.member.data));
    }
  }

  /**
   * All objects, with the members that define what they or the roots need. Each name comes from the
   * first archive that has it, wherever that stands.
   */
  public List<ObjectFile> close(Collection<String> roots, Collection<String> definedElsewhere) {
    defined.addAll(definedElsewhere);
    noteNames();
    roots.forEach(wanted::addFirst);
    while (wanted.poll() instanceof String name) {
      if (!defined.contains(name) && offers.get(name) instanceof Offer offer) {
        take(offer);
        noteNames();
      }
    }
    return objects();
  }

  private void noteNames() {
    if (offers.isEmpty()) {
      return;
    }
    for (ObjectFile object : unsearched) {
      defined.addAll(object.symbols().exported());
      object.needed().forEach(it -> wanted.add(it.name().text()));
    }
    unsearched.clear();
  }

  /** Says that an object which is still to come defines some names. */
  public void define(Collection<String> names) {
    defined.addAll(names);
  }

  /** The objects so far. */
  public List<ObjectFile> objects() {
    return objects.values().stream().flatMap(List::stream).toList();
  }
}
