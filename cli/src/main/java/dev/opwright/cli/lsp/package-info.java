/** Internal: the language server. */
@NullMarked
package dev.opwright.cli.lsp;

import org.jspecify.annotations.NullMarked;
