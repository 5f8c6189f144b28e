IMPLEMENTATION MODULE StreamFile;

PROCEDURE Open(VAR chan: ChanId; name: ARRAY OF CHAR; flags: FlagSet; VAR result: OpenResults);
BEGIN
  IF (read <= flags) OR NOT (write <= flags) THEN
    FileChannels.OpenOld(chan, name, flags, result)
  ELSE
    FileChannels.OpenClean(chan, name, flags, result)
  END
END Open;

END StreamFile.
