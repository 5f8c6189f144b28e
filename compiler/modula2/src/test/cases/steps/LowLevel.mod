MODULE LowLevel;
FROM SYSTEM IMPORT ADDRESS, ADR, BYTE, TSIZE;
FROM InOut IMPORT Write, WriteCard, WriteLn;
VAR text: ARRAY [0..5] OF CHAR; a: ADDRESS; p: POINTER TO CHAR; bits: BITSET;
PROCEDURE Bytes(VAR any: ARRAY OF BYTE): CARDINAL;
BEGIN RETURN HIGH(any) + 1 END Bytes;
BEGIN
  text := "abcde"; a := ADR(text); INC(a, 2 * TSIZE(CHAR)); p := a; bits := {0, 3};
  Write(p^); WriteCard(Bytes(text), 2); WriteCard(CARDINAL(bits), 2); WriteLn
END LowLevel.
