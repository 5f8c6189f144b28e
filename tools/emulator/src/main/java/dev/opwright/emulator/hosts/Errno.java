package dev.opwright.emulator.hosts;

import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;

/** A failed system call, with Linux's number for the cause. */
final class Errno extends Exception {
  static final int NOT_PERMITTED = 1;
  static final int NO_ENTRY = 2;
  static final int NO_PROCESS = 3;
  static final int IO = 5;
  static final int BAD_DESCRIPTOR = 9;
  static final int AGAIN = 11;
  static final int NO_MEMORY = 12;
  static final int ACCESS = 13;
  static final int FAULT = 14;
  static final int BUSY = 16;
  static final int EXISTS = 17;

  static final int NO_DEVICE = 19;
  static final int NOT_FOLDER = 20;
  static final int IS_FOLDER = 21;
  static final int INVALID = 22;
  static final int TOO_MANY_FILES = 24;
  static final int NOT_TERMINAL = 25;
  static final int NOT_SEEKABLE = 29;
  static final int READ_ONLY = 30;
  static final int BROKEN_PIPE = 32;
  static final int RANGE = 34;
  static final int NAME_TOO_LONG = 36;
  static final int NO_SUCH_CALL = 38;
  static final int NOT_EMPTY = 39;
  static final int LOOP = 40;

  static final int TIMED_OUT = 110;

  final int number;

  Errno(int number) {
    super(null, null, false, false);
    this.number = number;
  }

  static void require(boolean holds, int otherwise) throws Errno {
    if (!holds) {
      throw new Errno(otherwise);
    }
  }

  static int causeOf(Exception failure) {
    return switch (failure) {
      case Errno errno -> errno.number;
      case NoSuchFileException _ -> NO_ENTRY;
      case AccessDeniedException _ -> ACCESS;
      case FileAlreadyExistsException _ -> EXISTS;
      case DirectoryNotEmptyException _ -> NOT_EMPTY;
      default -> IO;
    };
  }
}
