MODULE Forms;
FROM SYSTEM IMPORT CAST, ROTATE, SHIFT;
FROM STextIO IMPORT WriteString, WriteLn;
FROM SWholeIO IMPORT WriteInt;
TYPE
  Row = ARRAY [1..4] OF INTEGER;
  Item = RECORD CASE big: BOOLEAN OF TRUE: row: Row | FALSE: n: INTEGER END END;
  Wide = SET OF [10..109];
CONST Squares = Row{1, 4, 9, 16}; Third = Squares[3]; Title = "con" + "cat"; Less = 1 < 2;
VAR i: INTEGER; item: Item; grid: ARRAY [0..1], [0..2] OF CHAR; wide: Wide; bits: BITSET;
PROCEDURE Make(n: INTEGER): Item;
BEGIN RETURN Item{TRUE, {n BY 3, Third}} END Make;
PROCEDURE Columns(g: ARRAY OF ARRAY OF CHAR): INTEGER;
BEGIN RETURN HIGH(g[0]) + 1 END Columns;
BEGIN
  i := -7; item := Make(i); bits := BITSET{1..ABS(i) - 4}; wide := Wide{100 - i..109};
  WriteInt(i / 2, 3); WriteInt(i REM 2, 3); WriteInt(item.row[3] + item.row[4], 3);
  WriteInt(Squares[i + 9], 3); WriteInt(LENGTH(Title), 3); WriteInt(Columns(grid), 3);
  WriteInt(CAST(INTEGER, SHIFT(bits, -1)), 3); WriteInt(ORD(Less), 3);
  WriteInt(ORD(ROTATE(wide, 2) = Wide{10, 11, 109}), 3); WriteInt(ORD(Title[i + 10]), 4); WriteLn
FINALLY
  WriteString("finally"); WriteLn
END Forms.
