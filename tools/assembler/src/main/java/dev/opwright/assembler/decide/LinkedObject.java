package dev.opwright.assembler.decide;

import dev.opwright.assembler.object.Binding;
import dev.opwright.assembler.object.Fragment;
import dev.opwright.assembler.object.ObjectFile;
import dev.opwright.assembler.object.Request;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** An object, with what a link knows of its names and fragments, by their indexes. */
public final class LinkedObject {
  public final ObjectFile file;
  public final List<PlacedSection> sections;
  public final List<PlacedFragment> fragments;
  public final List<Binding> names;

  /** A copy of the object's, in which emit completes the fixups. */
  public final byte[] bytes;

  final Binding[] bindings;

  /** Its sections, if any of them is a subsection; otherwise empty. */
  final List<PlacedSection> subsections;

  LinkedObject(ObjectFile file, int firstOrder) {
    this.file = file;
    sections = file.sections().stream().map(PlacedSection::new).toList();
    subsections =
        file.sections().stream().anyMatch(it -> it.subsection() > 0) ? sections : List.of();
    fragments = new ArrayList<>(file.fragments().size());
    for (Fragment fragment : file.fragments()) {
      PlacedSection owner = sections.get(fragment.section());
      fragments.add(new PlacedFragment(fragment, owner, this, firstOrder + fragments.size()));
      owner.fragments.add(fragments.getLast());
    }
    int paged = fragments.size();
    for (Request request : file.requests().reversed()) {
      if (request instanceof Request.Paged(_, int first, var paging)) {
        fragments.subList(first, paged).forEach(it -> it.paging = paging);
        paged = first;
      }
    }
    bindings = file.symbols().thaw();
    names = Arrays.asList(bindings);
    bytes = new byte[file.bytes().limit()];
    file.bytes().get(0, bytes);
  }
}
