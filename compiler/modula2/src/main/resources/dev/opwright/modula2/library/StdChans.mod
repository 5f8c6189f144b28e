IMPLEMENTATION MODULE StdChans;

IMPORT Streams;

VAR in, out, error: ChanId;

PROCEDURE StdInChan(): ChanId;
BEGIN RETURN Streams.in END StdInChan;

PROCEDURE StdOutChan(): ChanId;
BEGIN RETURN Streams.out END StdOutChan;

PROCEDURE StdErrChan(): ChanId;
BEGIN RETURN Streams.error END StdErrChan;

PROCEDURE NullChan(): ChanId;
BEGIN RETURN NIL END NullChan;

PROCEDURE InChan(): ChanId;
BEGIN RETURN in END InChan;

PROCEDURE OutChan(): ChanId;
BEGIN RETURN out END OutChan;

PROCEDURE ErrChan(): ChanId;
BEGIN RETURN error END ErrChan;

PROCEDURE SetInChan(chan: ChanId);
BEGIN in := chan END SetInChan;

PROCEDURE SetOutChan(chan: ChanId);
BEGIN out := chan END SetOutChan;

PROCEDURE SetErrChan(chan: ChanId);
BEGIN error := chan END SetErrChan;

BEGIN
  in := Streams.in; out := Streams.out; error := Streams.error

END StdChans.
