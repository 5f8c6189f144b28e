package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;

/** A folder that the guest sees as {@code /}, and can only read. No path leads out of it. */
final class Sysroot {
  final Path root;

  Sysroot(Path folder) {
    root = GrantedFolder.realPath(folder);
  }

  /** The file that a path stands for, with links resolved up to its last part or through it. */
  Path resolve(Path base, String text, boolean followLast) throws IOException, Errno {
    var rest = new ArrayDeque<>(GrantedFolder.parts(text));
    Path at = text.startsWith("/") ? root : base;
    for (int links = 0; !rest.isEmpty(); ) {
      Path next = GrantedFolder.step(at, rest.remove());
      if (!next.startsWith(root)) {
        at = root;
      } else if (Files.isSymbolicLink(next) && (followLast || !rest.isEmpty())) {
        Errno.require(++links <= GrantedFolder.MAX_LINKS, Errno.LOOP);
        Path target = Files.readSymbolicLink(next);
        GrantedFolder.parts(target.toString()).reversed().forEach(rest::addFirst);
        at = target.isAbsolute() ? root : at;
      } else {
        at = next;
      }
    }
    return at;
  }
}
