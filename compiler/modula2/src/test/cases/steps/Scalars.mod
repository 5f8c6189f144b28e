MODULE Scalars;
FROM InOut IMPORT WriteInt, WriteCard, Write, WriteLn;
CONST Width = 3 * (4 + 1); Mask = 0FFH - 17B; Letter = 101C;
VAR i: INTEGER; c: CARDINAL;
BEGIN
  i := -Width; c := Mask;
  WriteInt(i * 2 + 7, 5); WriteInt(i DIV 4, 5); WriteInt(i MOD 7, 5); WriteInt(-31 DIV 10, 5);
  WriteCard(c DIV 7, 5); WriteInt(ABS(i), 5); Write(CHR(ORD(Letter) + c MOD 7)); WriteLn
END Scalars.
