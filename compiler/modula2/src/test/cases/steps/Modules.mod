MODULE Modules;
FROM InOut IMPORT WriteInt, WriteLn;
IMPORT Stacks;
VAR s: Stacks.Stack;
MODULE Counter;
  EXPORT Next;
  VAR count: INTEGER;
  PROCEDURE Next(): INTEGER;
  BEGIN INC(count); RETURN count END Next;
BEGIN
  count := 40
END Counter;
BEGIN
  Stacks.Push(s, Next()); Stacks.Push(s, Next());
  WriteInt(Stacks.Top(s), 3); WriteInt(Stacks.made, 4); WriteLn
END Modules.
