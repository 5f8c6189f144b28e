IMPLEMENTATION MODULE Strings;

PROCEDURE CanAssignAll(length: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN length <= HIGH(target) + 1 END CanAssignAll;

PROCEDURE CanDeleteAll(length, start, count: CARDINAL): BOOLEAN;
BEGIN RETURN (start <= length) AND (count <= length - start) END CanDeleteAll;

PROCEDURE CanExtractAll(length, start, count: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN CanDeleteAll(length, start, count) AND CanAssignAll(count, target) END CanExtractAll;

PROCEDURE CanAppendAll(length: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN CanAssignAll(LENGTH(target) + length, target) END CanAppendAll;

PROCEDURE CanInsertAll(length, start: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN (start <= LENGTH(target)) AND CanAppendAll(length, target) END CanInsertAll;

PROCEDURE CanReplaceAll(length, start: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN CanDeleteAll(LENGTH(target), start, length) END CanReplaceAll;

PROCEDURE CanConcatAll(first, second: CARDINAL; VAR target: ARRAY OF CHAR): BOOLEAN;
BEGIN RETURN CanAssignAll(first + second, target) END CanConcatAll;

END Strings.
