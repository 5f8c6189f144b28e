IMPLEMENTATION MODULE SeqFile;

IMPORT Primitives, Streams;

PROCEDURE OpenAppend(VAR chan: ChanId; name: ARRAY OF CHAR; flags: FlagSet; VAR result: OpenResults);
BEGIN
  OpenRead(chan, name, flags + write, result);
  IF chan = NIL THEN OpenWrite(chan, name, flags, result) ELSE Streams.Seek(chan, 0, Primitives.fromEnd) END
END OpenAppend;

PROCEDURE Rewrite(chan: ChanId);
BEGIN
  Reread(chan); Primitives.close(chan^.file);
  chan^.file := Primitives.open(chan^.name, Primitives.readWrite + Primitives.truncate, 0)
END Rewrite;

END SeqFile.
