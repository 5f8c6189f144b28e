IMPLEMENTATION MODULE Storage;

IMPORT libc, Runtime;

PROCEDURE ALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN
  memory := libc.malloc(size);
  IF memory # NIL THEN Runtime.Fill(memory, size, 0C) END
END ALLOCATE;

PROCEDURE DEALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN libc.free(memory); memory := NIL END DEALLOCATE;

PROCEDURE REALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN memory := libc.realloc(memory, size) END REALLOCATE;

PROCEDURE Available(size: CARDINAL): BOOLEAN;
VAR memory: ADDRESS;
BEGIN
  memory := libc.malloc(size); libc.free(memory);
  RETURN memory # NIL
END Available;

END Storage.
