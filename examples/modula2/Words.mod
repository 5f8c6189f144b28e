MODULE Words;
(* Counts the words on standard input, with a separately compiled module. *)

FROM InOut IMPORT Done, ReadString, Write, WriteCard, WriteString, WriteLn;
IMPORT Counts;

VAR
  table: Counts.Table;
  word: ARRAY [0..31] OF CHAR;

PROCEDURE Show(word: ARRAY OF CHAR; count: CARDINAL);
BEGIN
  WriteCard(count, 4); Write(" "); WriteString(word); WriteLn
END Show;

BEGIN
  table := Counts.Empty();
  ReadString(word);
  WHILE Done DO
    Counts.Add(table, word);
    ReadString(word)
  END;
  Counts.ForEach(table, Show)
END Words.
