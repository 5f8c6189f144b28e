IMPLEMENTATION MODULE InOut;

FROM ConvTypes IMPORT ConvResults;
FROM Numerals IMPORT Numeral;
FROM Primitives IMPORT readOnly, writeOnly, create, truncate;
FROM Streams IMPORT Stream;
IMPORT Numerals, Streams;

VAR in, out: Stream;

(* Reads a file's name; one that ends with a period gets the extension. *)
PROCEDURE Open(extension: ARRAY OF CHAR; flags: INTEGER; VAR stream: Stream);
VAR name: ARRAY [0..255] OF CHAR; length, at: CARDINAL; opened: Stream;
BEGIN
  Streams.ReadWord(Streams.in, name); length := LENGTH(name);
  IF (length > 0) AND (name[length - 1] = ".") THEN
    FOR at := 1 TO LENGTH(extension) DO Numerals.Put(extension[at - 1], name, length) END
  END;
  opened := Streams.Open(name, flags); Done := opened # NIL;
  IF Done THEN Streams.Close(stream); stream := opened END
END Open;

PROCEDURE OpenInput(extension: ARRAY OF CHAR);
BEGIN Open(extension, readOnly, in) END OpenInput;

PROCEDURE OpenOutput(extension: ARRAY OF CHAR);
BEGIN Open(extension, writeOnly + create + truncate, out) END OpenOutput;

PROCEDURE CloseInput;
BEGIN Streams.Close(in); in := Streams.in END CloseInput;

PROCEDURE CloseOutput;
BEGIN Streams.Close(out); out := Streams.out END CloseOutput;

PROCEDURE Read(VAR ch: CHAR);
BEGIN Done := Streams.Read(in, ch) END Read;

PROCEDURE ReadString(VAR text: ARRAY OF CHAR);
BEGIN termCH := Streams.ReadWord(in, text); Done := text[0] # 0C END ReadString;

PROCEDURE ReadInt(VAR value: INTEGER);
VAR text: Numeral; result: ConvResults;
BEGIN
  ReadString(text); value := Numerals.ToInt(text, 10, result); Done := result = strAllRight
END ReadInt;

PROCEDURE ReadCard(VAR value: CARDINAL);
VAR text: Numeral; result: ConvResults;
BEGIN
  ReadString(text); value := Numerals.ToCard(text, 10, result); Done := result = strAllRight
END ReadCard;

PROCEDURE Write(ch: CHAR);
BEGIN Streams.Write(out, ch) END Write;

PROCEDURE WriteLn;
BEGIN Streams.WriteLn(out) END WriteLn;

PROCEDURE WriteString(text: ARRAY OF CHAR);
BEGIN Streams.WriteString(out, text) END WriteString;

PROCEDURE WriteRight(text: ARRAY OF CHAR; width: CARDINAL);
BEGIN Streams.WriteRight(out, text, width) END WriteRight;

PROCEDURE WriteInt(value: INTEGER; width: CARDINAL);
VAR text: Numeral;
BEGIN Numerals.FromInt(value, text); WriteRight(text, width) END WriteInt;

PROCEDURE WriteCard(value, width: CARDINAL);
VAR text: Numeral;
BEGIN Numerals.FromCard(value, 10, text); WriteRight(text, width) END WriteCard;

PROCEDURE WriteOct(value, width: CARDINAL);
VAR text: Numeral;
BEGIN Numerals.FromCard(value, 8, text); WriteRight(text, width) END WriteOct;

PROCEDURE WriteHex(value, width: CARDINAL);
VAR text: Numeral; at: CARDINAL;
BEGIN
  Numerals.FromCard(value, 16, text);
  FOR at := 0 TO LENGTH(text) - 1 DO
    IF text[at] >= "A" THEN INC(text[at], 32) END
  END;
  WriteRight(text, width)
END WriteHex;

PROCEDURE WriteLongInt(value: LONGINT; width: CARDINAL);
VAR text: Numeral;
BEGIN Numerals.FromLongInt(value, text); WriteRight(text, width) END WriteLongInt;

PROCEDURE WriteLongCard(value: LONGCARD; width: CARDINAL);
VAR text: Numeral;
BEGIN Numerals.FromLongCard(value, text); WriteRight(text, width) END WriteLongCard;

PROCEDURE WriteBf;
BEGIN Streams.Flush(out) END WriteBf;

BEGIN
  in := Streams.in; out := Streams.out; Done := TRUE

END InOut.
