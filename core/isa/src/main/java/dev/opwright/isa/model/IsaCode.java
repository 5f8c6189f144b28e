package dev.opwright.isa.model;

import dev.opwright.diagnostics.Code;

/** Findings about a description, whichever reader it came through. */
public enum IsaCode implements Code {
  UNKNOWN_NAME("E2001", "A description uses a name that it does not define."),
  DUPLICATE("E2002", "A description defines something twice."),
  WIDTH("E2003", "Widths differ, or a constant does not fit."),
  MISUSE("E2004", "Something is used as what it is not."),
  UNDECLARED_BITS("E2005", "Bits of an instruction or an operand are left undeclared."),
  OVERLAP("E2006", "Two variants match the same bytes."),
  UNUSED_RULE("E2007", "No root reaches a rule."),
  RECURSION("E2008", "A definition depends on itself."),
  MISSING("E2009", "A description lacks something that it needs."),
  TOO_COMPLEX("E2010", "A description expands past a limit."),
  NO_INVERSE("E2011", "No encoder can be derived for an operand."),
  WRONG_ENCODER("E2012", "A hand-written encoder does not invert its operand."),
  NO_SUCH_INSTRUCTION("E2013", "An alias or a borrowed behaviour names no instruction."),
  UNKNOWN_DESCRIPTION("E2014", "There is no description of that name."),
  SUBRULE_LENGTH("E2015", "A subrule needs a length."),
  FORMAT("E2016", "A disassembler format is repeated, unreachable or names no value."),
  WORD_ORDER("W2019", "Instructions of one length are cut into words differently."),
  MISSING_FORMAT("N2017", "Some instructions have no disassembler format."),
  SUBRULE_OVERRUNS("W2030", "A subrule reads more bits than it is given."),
  VALUE_ORDER("W2031", "A disassembler format lists its values in the wrong order."),
  DECODES_ONLY("E2032", "An `.eds` description is asked to assemble."),
  UNSUPPORTED("E2040", "A `.vadl` file uses a construct that Opwright does not support."),
  MACRO("E2041", "A macro of a `.vadl` file is unknown, or its arguments do not fit it."),
  SKIPPED("N2042", "Parts of a `.vadl` file play no role in Opwright."),
  UNSHOWN_OPERAND(
      "W2043", "An assembly string leaves out an operand that matters, or what separates two."),
  ROUND_TRIP("E2018", "An instruction's text does not assemble to that instruction.");

  private final String id;
  private final String summary;

  IsaCode(String id, String summary) {
    this.id = id;
    this.summary = summary;
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public String summary() {
    return summary;
  }
}
