IMPLEMENTATION MODULE EXCEPTIONS;

FROM SYSTEM IMPORT ADR;
IMPORT Runtime, StringOps;

TYPE ExceptionSource = CARDINAL;
VAR sources, current: ExceptionSource; currentNumber: ExceptionNumber; text: ARRAY [0..127] OF CHAR;

PROCEDURE AllocateSource(VAR source: ExceptionSource);
BEGIN INC(sources); source := sources END AllocateSource;

PROCEDURE RAISE(source: ExceptionSource; number: ExceptionNumber; message: ARRAY OF CHAR);
BEGIN
  current := source; currentNumber := number;
  StringOps.Extract(message, 0, HIGH(text), text); Runtime.Raise(ADR(text))
END RAISE;

PROCEDURE CurrentNumber(source: ExceptionSource): ExceptionNumber;
BEGIN RETURN currentNumber END CurrentNumber;

PROCEDURE GetMessage(VAR message: ARRAY OF CHAR);
BEGIN
  IF Runtime.handling THEN Runtime.CopyString(Runtime.Description(), message) ELSE message[0] := 0C END
END GetMessage;

PROCEDURE IsCurrentSource(source: ExceptionSource): BOOLEAN;
BEGIN RETURN Runtime.handling AND (Runtime.message # NIL) AND (source = current) END IsCurrentSource;

PROCEDURE IsExceptionalExecution(): BOOLEAN;
BEGIN RETURN Runtime.handling END IsExceptionalExecution;

END EXCEPTIONS.
