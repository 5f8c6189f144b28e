IMPLEMENTATION MODULE RndFile;

IMPORT Primitives, Streams;

PROCEDURE StartPos(chan: ChanId): FilePos;
BEGIN RETURN 0 END StartPos;

PROCEDURE CurrentPos(chan: ChanId): FilePos;
BEGIN RETURN Streams.Position(chan) END CurrentPos;

PROCEDURE EndPos(chan: ChanId): FilePos;
BEGIN RETURN Streams.Length(chan) END EndPos;

PROCEDURE NewPos(chan: ChanId; chunks: INTEGER; chunkSize: CARDINAL; from: FilePos): FilePos;
BEGIN RETURN from + VAL(FilePos, chunks) * VAL(FilePos, chunkSize) END NewPos;

PROCEDURE SetPos(chan: ChanId; position: FilePos);
BEGIN Streams.Seek(chan, position, Primitives.fromStart) END SetPos;

END RndFile.
