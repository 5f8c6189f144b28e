MODULE Texts;
FROM STextIO IMPORT WriteChar, WriteString, WriteLn;
FROM SRealIO IMPORT WriteEng, WriteFixed, WriteFloat, WriteReal;
IMPORT RealMath, RealStr, Strings, SWholeIO, WholeStr;
VAR s: ARRAY [0..9] OF CHAR; found: BOOLEAN; at: CARDINAL; i: INTEGER; x: REAL; result: WholeStr.ConvResults;
PROCEDURE Show;
BEGIN WriteString(s); WriteChar("|") END Show;
BEGIN
  Strings.Concat("mod", "ula", s); Show; Strings.Insert("--", 3, s); Show;
  Strings.Concat(s, s, s); Show; Strings.Delete(s, 1, 4); Show; Strings.Capitalize(s); Show;
  Strings.FindNext("LA", s, 0, found, at); SWholeIO.WriteCard(at, 1); WriteLn;
  WholeStr.StrToInt(" -123", i, result); SWholeIO.WriteInt(i, 1);
  WholeStr.StrToInt("99999999999999999999", i, result); SWholeIO.WriteCard(ORD(result), 2); WriteLn;
  RealStr.StrToReal("-1.23456E4", x, result);
  WriteFixed(x, 2, 10); WriteFixed(x, -3, 10); WriteFloat(x, 3, 10); WriteEng(x, 4, 11); WriteChar(" ");
  WriteReal(RealMath.sqrt(2.0), 8); WriteLn
END Texts.
