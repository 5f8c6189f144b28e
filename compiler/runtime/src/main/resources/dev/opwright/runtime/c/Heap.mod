IMPLEMENTATION MODULE Heap;

FROM SYSTEM IMPORT ADR;
IMPORT Primitives, Runtime;

(* Small blocks are kept by size. Large ones are kept by address, and merge with neighbours. *)
TYPE
  Block = POINTER TO Header;
  Header = RECORD size: ADDRESS; next: Block END;
CONST
  unit = SIZE(Header);
  largestSmall = 16 * unit;
  growth = 16 * unit * unit;
VAR
  small: ARRAY [0..largestSmall DIV unit] OF Block;
  large: Header;
PROCEDURE MergeWithNext(block: Block);
BEGIN
  IF ADDRESS(block) + block^.size = ADDRESS(block^.next) THEN
    INC(block^.size, block^.next^.size); block^.next := block^.next^.next
  END
END MergeWithNext;

PROCEDURE Release(block: Block);
VAR before: Block;
BEGIN
  before := ADR(large);
  WHILE (before^.next # NIL) AND (ADDRESS(before^.next) < ADDRESS(block)) DO before := before^.next END;
  block^.next := before^.next; before^.next := block;
  MergeWithNext(block);
  IF before # ADR(large) THEN MergeWithNext(before) END
END Release;

PROCEDURE Grow(size: ADDRESS): BOOLEAN;
VAR start: ADDRESS; block: Block;
BEGIN
  start := Primitives.sbrk(0);
  IF start = Primitives.failure THEN RETURN FALSE END;
  start := Primitives.sbrk(size + (0 - start) MOD unit);
  IF start = Primitives.failure THEN RETURN FALSE END;
  block := start + (0 - start) MOD unit; block^.size := size;
  Release(block);
  RETURN TRUE
END Grow;

PROCEDURE Take(size: ADDRESS): Block;
VAR before, block: Block;
BEGIN
  before := ADR(large);
  WHILE (before^.next # NIL) AND (before^.next^.size < size) DO before := before^.next END;
  block := before^.next;
  IF block = NIL THEN RETURN NIL END;
  IF block^.size = size THEN
    before^.next := block^.next
  ELSE
    before^.next := ADDRESS(block) + size;
    before^.next^.next := block^.next; before^.next^.size := block^.size - size; block^.size := size
  END;
  RETURN block
END Take;

PROCEDURE Allocate(bytes: ADDRESS): ADDRESS;
VAR size: ADDRESS; block: Block;
BEGIN
  IF bytes > MAX(ADDRESS) DIV 2 - 3 * unit THEN RETURN NIL END;
  size := (bytes + 2 * unit - 1) DIV unit * unit;
  IF (size <= largestSmall) AND (small[size DIV unit] # NIL) THEN
    block := small[size DIV unit]; small[size DIV unit] := block^.next
  ELSE
    block := Take(size);
    IF (block = NIL) AND ((size < growth) AND Grow(growth) OR Grow(size)) THEN block := Take(size) END;
    IF block = NIL THEN RETURN NIL END
  END;
  RETURN ADDRESS(block) + unit
END Allocate;

PROCEDURE Free(memory: ADDRESS);
VAR block: Block;
BEGIN
  IF memory = NIL THEN RETURN END;
  block := memory - unit;
  IF block^.size <= largestSmall THEN
    block^.next := small[block^.size DIV unit]; small[block^.size DIV unit] := block
  ELSE
    Release(block)
  END
END Free;

PROCEDURE Resize(memory, bytes: ADDRESS): ADDRESS;
VAR block: Block; moved: ADDRESS;
BEGIN
  IF memory = NIL THEN RETURN Allocate(bytes) END;
  block := memory - unit;
  IF bytes <= block^.size - unit THEN RETURN memory END;
  moved := Allocate(bytes);
  IF moved # NIL THEN Runtime.Move(moved, memory, block^.size - unit); Free(memory) END;
  RETURN moved
END Resize;

END Heap.
