package dev.opwright.readers.syntax;

import java.util.List;
import java.util.Set;

/**
 * One parsed file.
 *
 * @param parents the bundled names or paths of the descriptions that it extends
 * @param traps the names that its {@code trap} statements give
 */
public record DescriptionFile(
    Term.Name name, List<Term.Text> parents, List<Declaration> declarations, Set<String> traps) {}
