IMPLEMENTATION MODULE ProgramArgs;

FROM SYSTEM IMPORT ADDRESS, ADR;
IMPORT Runtime, Streams;

VAR state: Streams.State; current: INTEGER;

PROCEDURE ArgChan(): ChanId;
BEGIN RETURN ADR(state) END ArgChan;

PROCEDURE IsArgPresent(): BOOLEAN;
BEGIN RETURN current < Runtime.argumentCount END IsArgPresent;

PROCEDURE NextArg;
BEGIN
  INC(current); state.at := 0; state.limit := 0;
  IF IsArgPresent() THEN
    state.buffer := Runtime.arguments^[current]; state.limit := Runtime.Length(state.buffer, MAX(ADDRESS))
  END
END NextArg;

BEGIN
  state.file := -1; NextArg

END ProgramArgs.
