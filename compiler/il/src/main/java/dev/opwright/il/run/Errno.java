package dev.opwright.il.run;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** The causes for which a primitive fails, with Linux's numbers and the system's words. */
enum Errno {
  ENOENT(2, "No such file"),
  EIO(5, "Input/output error"),
  EBADF(9, "Bad file descriptor"),
  ENOMEM(12, "Cannot allocate memory"),
  EACCES(13, "Permission denied"),
  EEXIST(17, "File exists"),
  ENOTDIR(20, "Not a directory"),
  EISDIR(21, "Is a directory"),
  EINVAL(22, "Invalid argument"),
  EMFILE(24, "Too many open files"),
  ENOTTY(25, "Inappropriate ioctl"),
  ENOSPC(28, "No space left"),
  ESPIPE(29, "Illegal seek"),
  EROFS(30, "Read-only file system"),
  ENAMETOOLONG(36, "File name too long"),
  ELOOP(40, "Too many levels of symbolic links");

  final int number;
  private final String words;

  Errno(int number, String words) {
    this.number = number;
    this.words = words;
  }

  IOException exception() {
    return new IOException(words);
  }

  /** Java has a class for a few causes, and passes on only the words for the rest. */
  static Errno of(IOException failure) {
    return switch (failure) {
      case NoSuchFileException _ -> ENOENT;
      case AccessDeniedException _ -> EACCES;
      case FileAlreadyExistsException _ -> EEXIST;
      case NotDirectoryException _ -> ENOTDIR;
      default -> {
        for (Errno cause : values()) {
          if (String.valueOf(failure.getMessage()).contains(cause.words)) {
            yield cause;
          }
        }
        yield EIO;
      }
    };
  }
}
