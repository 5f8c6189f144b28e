IMPLEMENTATION MODULE STextIO;

FROM StdChans IMPORT InChan, OutChan;
IMPORT TextIO;

PROCEDURE ReadChar(VAR ch: CHAR);
BEGIN TextIO.ReadChar(InChan(), ch) END ReadChar;

PROCEDURE ReadRestLine(VAR text: ARRAY OF CHAR);
BEGIN TextIO.ReadRestLine(InChan(), text) END ReadRestLine;

PROCEDURE ReadString(VAR text: ARRAY OF CHAR);
BEGIN TextIO.ReadString(InChan(), text) END ReadString;

PROCEDURE ReadToken(VAR text: ARRAY OF CHAR);
BEGIN TextIO.ReadToken(InChan(), text) END ReadToken;

PROCEDURE SkipLine;
BEGIN TextIO.SkipLine(InChan()) END SkipLine;

PROCEDURE WriteChar(ch: CHAR);
BEGIN TextIO.WriteChar(OutChan(), ch) END WriteChar;

PROCEDURE WriteLn;
BEGIN TextIO.WriteLn(OutChan()) END WriteLn;

PROCEDURE WriteString(text: ARRAY OF CHAR);
BEGIN TextIO.WriteString(OutChan(), text) END WriteString;

END STextIO.
