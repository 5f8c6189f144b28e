IMPLEMENTATION MODULE CharClass;

PROCEDURE IsNumeric(ch: CHAR): BOOLEAN;
BEGIN RETURN (ch >= "0") AND (ch <= "9") END IsNumeric;

PROCEDURE IsUpper(ch: CHAR): BOOLEAN;
BEGIN RETURN (ch >= "A") AND (ch <= "Z") END IsUpper;

PROCEDURE IsLower(ch: CHAR): BOOLEAN;
BEGIN RETURN (ch >= "a") AND (ch <= "z") END IsLower;

PROCEDURE IsLetter(ch: CHAR): BOOLEAN;
BEGIN RETURN IsUpper(CAP(ch)) END IsLetter;

PROCEDURE IsControl(ch: CHAR): BOOLEAN;
BEGIN RETURN (ch < " ") OR (ch = 177C) END IsControl;

PROCEDURE IsWhiteSpace(ch: CHAR): BOOLEAN;
BEGIN RETURN (ch = " ") OR (ch >= 11C) AND (ch <= 15C) END IsWhiteSpace;

END CharClass.
