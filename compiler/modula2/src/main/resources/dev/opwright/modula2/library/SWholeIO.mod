IMPLEMENTATION MODULE SWholeIO;

FROM StdChans IMPORT InChan, OutChan;
IMPORT WholeIO;

PROCEDURE ReadInt(VAR value: INTEGER);
BEGIN WholeIO.ReadInt(InChan(), value) END ReadInt;

PROCEDURE ReadCard(VAR value: CARDINAL);
BEGIN WholeIO.ReadCard(InChan(), value) END ReadCard;

PROCEDURE WriteInt(value: INTEGER; width: CARDINAL);
BEGIN WholeIO.WriteInt(OutChan(), value, width) END WriteInt;

PROCEDURE WriteCard(value, width: CARDINAL);
BEGIN WholeIO.WriteCard(OutChan(), value, width) END WriteCard;

END SWholeIO.
