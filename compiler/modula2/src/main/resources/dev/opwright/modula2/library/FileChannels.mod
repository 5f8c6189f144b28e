IMPLEMENTATION MODULE FileChannels;

FROM ChanConsts IMPORT ChanFlags;
FROM Primitives IMPORT readOnly, readWrite, create, truncate;
IMPORT Streams;

PROCEDURE OpenOld(VAR chan: ChanId; name: ARRAY OF CHAR; flags: FlagSet; VAR result: OpenResults);
BEGIN
  chan := Streams.Open(name, ORD(writeFlag IN flags) * readWrite);
  IF chan = NIL THEN result := noSuchFile ELSE result := opened END
END OpenOld;

PROCEDURE OpenClean(VAR chan: ChanId; name: ARRAY OF CHAR; flags: FlagSet; VAR result: OpenResults);
BEGIN
  chan := Streams.Open(name, readOnly); Streams.Close(chan);
  IF (chan # NIL) AND NOT (oldFlag IN flags) THEN chan := NIL; result := fileExists; RETURN END;
  chan := Streams.Open(name, readWrite + create + truncate);
  IF chan = NIL THEN result := wrongPermissions ELSE result := opened END
END OpenClean;

PROCEDURE IsFile(chan: ChanId): BOOLEAN;
BEGIN RETURN (chan # NIL) AND (chan^.name # NIL) END IsFile;

PROCEDURE Close(VAR chan: ChanId);
BEGIN Streams.Close(chan); chan := NIL END Close;

END FileChannels.
