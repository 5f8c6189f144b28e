IMPLEMENTATION MODULE FIO;

FROM SYSTEM IMPORT ADR;
FROM Primitives IMPORT readOnly, writeOnly, readWrite, create, truncate, fromStart, fromEnd;

PROCEDURE OpenToRead(name: ARRAY OF CHAR): File;
BEGIN RETURN Streams.Open(name, readOnly) END OpenToRead;

PROCEDURE OpenToWrite(name: ARRAY OF CHAR): File;
BEGIN RETURN Streams.Open(name, writeOnly + create + truncate) END OpenToWrite;

PROCEDURE OpenForRandom(name: ARRAY OF CHAR; toWrite, new: BOOLEAN): File;
BEGIN RETURN Streams.Open(name, ORD(toWrite) * readWrite + ORD(new) * (create + truncate)) END OpenForRandom;

PROCEDURE IsNoError(f: File): BOOLEAN;
BEGIN RETURN (f # NIL) AND NOT f^.failed END IsNoError;

PROCEDURE IsActive(f: File): BOOLEAN;
BEGIN RETURN f # NIL END IsActive;

PROCEDURE Exists(name: ARRAY OF CHAR): BOOLEAN;
VAR f: File;
BEGIN f := OpenToRead(name); Close(f); RETURN f # NIL END Exists;

PROCEDURE EOF(f: File): BOOLEAN;
VAR ch: CHAR;
BEGIN RETURN NOT Streams.Peek(f, ch) END EOF;

PROCEDURE EOLN(f: File): BOOLEAN;
VAR ch: CHAR;
BEGIN RETURN Streams.Peek(f, ch) AND (ch = 12C) END EOLN;

PROCEDURE ReadChar(f: File): CHAR;
VAR ch: CHAR;
BEGIN Streams.Read(f, ch); RETURN ch END ReadChar;

PROCEDURE UnReadChar(f: File; ch: CHAR);
BEGIN
  IF (f # NIL) AND (f^.at > 0) THEN Streams.Unread(f); f^.buffer^[f^.at] := ch END
END UnReadChar;

PROCEDURE ReadNBytes(f: File; count: CARDINAL; to: ADDRESS): CARDINAL;
BEGIN RETURN Streams.ReadBytes(f, to, count) END ReadNBytes;

PROCEDURE WriteNBytes(f: File; count: CARDINAL; from: ADDRESS): CARDINAL;
BEGIN Streams.WriteBytes(f, from, count); RETURN count * ORD(IsNoError(f)) END WriteNBytes;

PROCEDURE ReadAny(f: File; VAR bytes: ARRAY OF BYTE);
BEGIN
  IF (ReadNBytes(f, SIZE(bytes), ADR(bytes)) < SIZE(bytes)) AND (f # NIL) THEN f^.failed := TRUE END
END ReadAny;

PROCEDURE WriteAny(f: File; bytes: ARRAY OF BYTE);
BEGIN Streams.WriteBytes(f, ADR(bytes), SIZE(bytes)) END WriteAny;

PROCEDURE ReadCardinal(f: File): CARDINAL;
VAR value: CARDINAL;
BEGIN ReadAny(f, value); RETURN value END ReadCardinal;

PROCEDURE WriteCardinal(f: File; value: CARDINAL);
BEGIN WriteAny(f, value) END WriteCardinal;

PROCEDURE SetPositionFromBeginning(f: File; offset: LONGINT);
BEGIN Streams.Seek(f, offset, fromStart) END SetPositionFromBeginning;

PROCEDURE SetPositionFromEnd(f: File; offset: LONGINT);
BEGIN Streams.Seek(f, offset, fromEnd) END SetPositionFromEnd;

PROCEDURE FindPosition(f: File): LONGINT;
BEGIN RETURN Streams.Position(f) END FindPosition;

PROCEDURE GetUnixFileDescriptor(f: File): INTEGER;
BEGIN RETURN f^.file END GetUnixFileDescriptor;

PROCEDURE FlushOutErr;
BEGIN Streams.FlushAll END FlushOutErr;

BEGIN
  StdIn := Streams.in; StdOut := Streams.out; StdErr := Streams.error

END FIO.
