IMPLEMENTATION MODULE Storage;

IMPORT Heap, Runtime;

PROCEDURE ALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN
  memory := Heap.Allocate(size);
  IF memory # NIL THEN Runtime.Fill(memory, size, 0C) END
END ALLOCATE;

PROCEDURE DEALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN Heap.Free(memory); memory := NIL END DEALLOCATE;

PROCEDURE REALLOCATE(VAR memory: ADDRESS; size: CARDINAL);
BEGIN memory := Heap.Resize(memory, size) END REALLOCATE;

PROCEDURE Available(size: CARDINAL): BOOLEAN;
VAR memory: ADDRESS;
BEGIN
  memory := Heap.Allocate(size); Heap.Free(memory);
  RETURN memory # NIL
END Available;

END Storage.
