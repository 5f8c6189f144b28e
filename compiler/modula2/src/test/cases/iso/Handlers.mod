MODULE Handlers;
FROM STextIO IMPORT WriteString, WriteLn;
IMPORT EXCEPTIONS, M2EXCEPTION;
VAR divisor: INTEGER; source: EXCEPTIONS.ExceptionSource; text: ARRAY [0..19] OF CHAR;
PROCEDURE Divide(): INTEGER;
BEGIN RETURN 6 DIV divisor END Divide;
PROCEDURE Mend;
BEGIN
  IF Divide() = 3 THEN EXCEPTIONS.RAISE(source, 1, "own") END;
  WriteString("not reached")
EXCEPT
  IF M2EXCEPTION.IsM2Exception() THEN WriteString("retry "); divisor := 2; RETRY END
END Mend;
BEGIN
  EXCEPTIONS.AllocateSource(source); Mend; WriteString("not reached")
EXCEPT
  EXCEPTIONS.GetMessage(text); WriteString(text); WriteLn; RETURN
END Handlers.
