IMPLEMENTATION MODULE M2RTS;

IMPORT Numerals, Runtime, Streams;

PROCEDURE ExitOnHalt(status: INTEGER);
BEGIN Runtime.haltStatus := status END ExitOnHalt;

PROCEDURE Terminate;
BEGIN Runtime.Terminate(0) END Terminate;

PROCEDURE Halt(file: ARRAY OF CHAR; line: CARDINAL; function, description: ARRAY OF CHAR);
VAR number: Numerals.Numeral;
BEGIN
  Numerals.FromCard(line, 10, number);
  Streams.WriteString(Streams.error, file); Streams.Write(Streams.error, ":");
  Streams.WriteString(Streams.error, number); Streams.WriteString(Streams.error, ": in ");
  Streams.WriteString(Streams.error, function); Streams.WriteString(Streams.error, ": ");
  Streams.WriteString(Streams.error, description); Streams.WriteLn(Streams.error);
  HALT
END Halt;

END M2RTS.
