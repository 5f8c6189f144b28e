MODULE PollVar;   (* the timer behind a VAR parameter *)
VAR mtime[0200BFF8H]: CARDINAL; uart[10000000H]: CHAR;
PROCEDURE Wait(VAR clock: CARDINAL; depth: CARDINAL);
BEGIN IF depth > 0 THEN Wait(clock, depth - 1) END; WHILE clock < 5000 DO END END Wait;
BEGIN Wait(mtime, 1); uart := "k"; uart := 12C END PollVar.
