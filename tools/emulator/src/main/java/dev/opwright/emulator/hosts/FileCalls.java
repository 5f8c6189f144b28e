package dev.opwright.emulator.hosts;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.OptionalLong;

/** The system calls on open files. */
record FileCalls(SystemCall call, Descriptors files) {
  private static final int MAX_TRANSFER = 1 << 20;
  private static final int MAX_VECTORS = 1024;

  /** Stands for the file's own position. */
  private static final long HERE = -1;

  /** The requests from TCGETS to TIOCSWINSZ, which only a terminal answers. */
  private static final long FIRST_TERMINAL_REQUEST = 0x5401;

  private static final long LAST_TERMINAL_REQUEST = 0x5414;

  private static final int F_DUPFD = 0;
  private static final int F_GETFD = 1;
  private static final int F_SETFD = 2;
  private static final int F_GETFL = 3;
  private static final int F_SETFL = 4;
  private static final int F_DUPFD_CLOEXEC = 1030;

  /** Empty if the call is none of these. */
  OptionalLong perform(String name) throws IOException, Errno {
    long result = 0;
    switch (name) {
      case "read", "write" ->
          result = transfer(name.equals("read"), call.unsigned(1), call.unsigned(2), HERE);
      case "pread64", "pwrite64" ->
          result =
              transfer(name.equals("pread64"), call.unsigned(1), call.unsigned(2), call.offset(3));
      case "readv", "writev" -> result = transferAll(name.equals("readv"));
      case "lseek" -> result = file().seek(call.signed(1), call.integer(2));
      case "llseek" ->
          call.put64(
              call.unsigned(3),
              file().seek(call.unsigned(1) << 32 | call.unsigned(2), call.integer(4)));
      case "close" -> files.close(call.integer(0));
      case "dup" -> result = files.add(file(), 0, false);
      case "dup3" -> result = files.replace(call.integer(0), call.integer(1), call.bits(2));
      case "pipe2" -> {
        call.memory.require(call.unsigned(0), 2 * Integer.BYTES, true);
        int[] ends = files.pipe(call.bits(1));
        call.put(0, call.struct(2 * Integer.BYTES).int32(ends[0]).int32(ends[1]));
      }
      case "fcntl" -> result = control();
      case "fstat" -> call.put(1, file().status().asStat(call));
      case "ftruncate" -> {
        file().resize(call.offset(1));
        files.changes++;
      }
      case "fsync", "fdatasync" -> file().synchronize();
      case "getdents64" -> result = list();
      case "ioctl" -> {
        file();
        if (call.bits(1) < FIRST_TERMINAL_REQUEST || call.bits(1) > LAST_TERMINAL_REQUEST) {
          throw Unsupported.feature("the request %#x of `ioctl`".formatted(call.bits(1)), null);
        }
        throw new Errno(Errno.NOT_TERMINAL);
      }
      default -> {
        return OptionalLong.empty();
      }
    }
    return OptionalLong.of(result);
  }

  private OpenFile file() throws Errno {
    return files.get(call.integer(0));
  }

  private long control() throws Errno {
    OpenFile file = file();
    int command = call.integer(1);
    switch (command) {
      case F_DUPFD, F_DUPFD_CLOEXEC -> {
        return files.add(file, call.integer(2), command == F_DUPFD_CLOEXEC);
      }
      case F_GETFD -> {
        return files.closedOnExec.get(call.integer(0)) ? 1 : 0;
      }
      case F_GETFL -> {
        return file.flags;
      }
      case F_SETFD -> files.closedOnExec.set(call.integer(0), (call.bits(2) & 1) != 0);
      case F_SETFL -> {
        long settable = OpenFile.APPEND | OpenFile.NO_WAITING;
        file.flags = file.flags & ~settable | call.bits(2) & settable;
      }
      default -> throw Unsupported.feature("the command " + command + " of `fcntl`", null);
    }
    return 0;
  }

  private long list() throws IOException, Errno {
    if (!(file() instanceof OpenFile.Folder folder)) {
      throw new Errno(Errno.NOT_FOLDER);
    }
    int room = (int) Math.min(call.bits(2), MAX_TRANSFER);
    call.memory.require(call.unsigned(1), room, true);
    ByteBuffer entries = call.struct(room).bytes();
    folder.list(entries);
    call.put(1, Arrays.copyOf(entries.array(), entries.position()));
    return entries.position();
  }

  private long transfer(boolean reads, long address, long count, long position)
      throws IOException, Errno {
    OpenFile file = file();
    file.require(reads);
    call.memory.require(address, count, reads);
    files.changes += reads ? 0 : 1;
    long before = position == HERE ? HERE : file.seek(0, OpenFile.SEEK_CUR);
    if (position != HERE) {
      file.seek(position, OpenFile.SEEK_SET);
    }
    try {
      return reads ? read(file, address, count) : write(file, address, count);
    } finally {
      if (position != HERE) {
        file.seek(before, OpenFile.SEEK_SET);
      }
    }
  }

  private long read(OpenFile file, long address, long count) throws IOException, Errno {
    long done = 0;
    do {
      byte[] buffer = new byte[(int) Math.min(count - done, MAX_TRANSFER)];
      int got = file.read(buffer);
      call.memory.write(address + done, Arrays.copyOf(buffer, got));
      done += got;
      if (got < buffer.length) {
        break;
      }
    } while (done < count && file.hasMore());
    return done;
  }

  private long write(OpenFile file, long address, long count) throws IOException, Errno {
    for (long done = 0; done < count; done += MAX_TRANSFER) {
      file.write(call.memory.read(address + done, (int) Math.min(count - done, MAX_TRANSFER)));
    }
    return count;
  }

  private long transferAll(boolean reads) throws IOException, Errno {
    int count = call.integer(2);
    int word = call.wordCells;
    Errno.require(count >= 0 && count <= MAX_VECTORS, Errno.INVALID);
    call.memory.require(call.unsigned(1), 2L * count * word, false);
    long total = 0;
    for (long entry = call.unsigned(1); count-- > 0; entry += 2L * word) {
      long length = call.memory.space.load(entry + word, word);
      long address = call.memory.space.load(entry, word);
      if (total > 0
          && (!call.memory.allows(address, length, reads) || (reads && !file().hasMore()))) {
        break;
      }
      long done = transfer(reads, address, length, HERE);
      total += done;
      if (done < length) {
        break;
      }
    }
    return total;
  }
}
