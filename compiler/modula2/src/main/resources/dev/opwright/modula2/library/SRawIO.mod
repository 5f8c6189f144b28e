IMPLEMENTATION MODULE SRawIO;

IMPORT RawIO, StdChans;

PROCEDURE Read(VAR to: ARRAY OF LOC);
BEGIN RawIO.Read(StdChans.InChan(), to) END Read;

PROCEDURE Write(from: ARRAY OF LOC);
BEGIN RawIO.Write(StdChans.OutChan(), from) END Write;

END SRawIO.
