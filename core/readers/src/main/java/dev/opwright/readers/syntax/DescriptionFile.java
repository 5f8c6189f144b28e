package dev.opwright.readers.syntax;

import java.util.List;

/**
 * One parsed file.
 *
 * @param parents the bundled names or paths of the descriptions that it extends
 */
public record DescriptionFile(
    Term.Name name, List<Term.Text> parents, List<Declaration> declarations) {}
