// A tiny16 core in three stages: fetch, execute and write back. A result is forwarded to the next
// instruction, and a jump flushes the instruction behind it. Define NO_FORWARDING or NO_OVERFLOW to
// plant a fault.
module tiny16 (
    input clock,
    input reset,
    output reg [15:0] fetch_address,
    input [31:0] fetched,  // The word at that address, and above it the next.
    output reg [15:0] address,
    input [15:0] loaded,
    output reg [15:0] stored,
    output reg [1:0] load_bytes, store_bytes,
    // What the execute stage retires at the next edge.
    output reg valid,
    output reg [15:0] pc, next,
    output reg writes,
    output [2:0] d,
    output reg [15:0] result,
    output reg [3:0] new_flags
);
  localparam MOV = 0, ADD = 1, SUB = 2, CMP = 3, AND = 4, OR = 5, XOR = 6, SHL = 8, SHR = 9, SAR = 10;
  localparam NONE = 15;

  function [15:0] length(input [15:0] first);
    length = first[15:12] == 1 || first[15:12] == 7 || first[15:9] == 7'b1011000 ? 4 : 2;
  endfunction

  reg [15:0] r[0:7];
  reg [3:0] flags;
  wire zero = flags[3], negative = flags[2], carry = flags[1], overflow = flags[0];

  // Write back.
  reg pending;
  reg [2:0] pending_register;
  reg [15:0] pending_value;

  // Execute.
  reg [15:0] word, extra;
  wire [3:0] group = word[15:12];
  wire calls = group == 10 || word[15:8] == 8'hB1 || word[15:8] == 8'hB3;
  assign d = calls ? 6 : group == 4 || group == 5 ? word[11:9]
      : group == 2 || group == 3 || group == 6 ? word[10:8] : word[6:4];
  wire [2:0] s = group == 4 || group == 5 ? word[8:6] : group == 6 ? word[7:5] : word[2:0];
  wire [15:0] a = pending && pending_register == d ? pending_value : r[d];
`ifdef NO_FORWARDING
  wire [15:0] b = r[s];
`else
  wire [15:0] b = pending && pending_register == s ? pending_value : r[s];
`endif
  wire [15:0] after = pc + length(word);
  wire less = negative != overflow;
  wire [4:0] conditions = {carry || zero, carry, zero || less, less, zero};

  reg [3:0] operation;
  reg [15:0] operand;
  reg [1:0] bytes;
  reg stores;
  always @* begin
    {operation, operand, bytes, stores, address, next} = {4'(NONE), b, 3'b0, b, after};
    case (group)
      0: operation = word[11:8];
      1: {operation, operand} = {word[11:8], extra};
      2, 3:
      if (word[12:11] == 3) {operation, operand} = {2'b10, word[5:4], 12'b0, word[3:0]};
      else {operation, operand} = {2'b0, word[12], |word[12:11], {8{word[7]}}, word[7:0]};
      4, 5: {bytes, stores, address} = {2'd2, word[12], b + {9'b0, word[5:0], 1'b0}};
      6: {bytes, stores, address} = {2'd1, word[11], b + {11'b0, word[4:0]}};
      7: {bytes, stores, address} = {!word[8], word[8], word[9], extra + (word[10] ? 16'b0 : b)};
      8: if (conditions[word[11:9]] != word[8]) next = after + {{7{word[7]}}, word[7:0], 1'b0};
      9, 10: next = after + {{3{word[11]}}, word[11:0], 1'b0};
      default: next = word[10] ? pc : word[9] ? b : extra;
    endcase
    load_bytes = valid && !stores ? bytes : 0;
    store_bytes = valid && stores ? bytes : 0;
    stored = a;
  end

  always @* begin
    new_flags = flags;
    case (operation)
      MOV: result = operand;
      ADD: begin
        {new_flags[1], result} = {1'b0, a} + operand;
        new_flags[0] = a[15] == operand[15] && result[15] != a[15];
      end
      SUB, CMP: begin
        {new_flags[1], result} = {1'b0, a} - operand;
`ifndef NO_OVERFLOW
        new_flags[0] = a[15] != operand[15] && result[15] != a[15];
`endif
      end
      AND: result = a & operand;
      OR: result = a | operand;
      XOR: result = a ^ operand;
      SHL: result = a << operand[3:0];
      SHR: result = a >> operand[3:0];
      SAR: result = $signed(a) >>> operand[3:0];
      default: result = calls ? after : bytes == 1 ? {8'b0, loaded[7:0]} : loaded;
    endcase
    if (operation != MOV && operation != NONE) new_flags[3:2] = {result == 0, result[15]};
    writes = operation == NONE ? calls || load_bytes != 0 : operation != CMP;
  end

  always @(posedge clock)
    if (reset) {fetch_address, valid, pending, flags} <= 0;
    else begin
      {pc, extra, word} <= {fetch_address, fetched};
      valid <= !(valid && next != after);
      fetch_address <= valid && next != after ? next : fetch_address + length(fetched[15:0]);
      {pending, pending_register, pending_value} <= {valid && writes, d, result};
      if (valid) flags <= new_flags;
      if (pending) r[pending_register] <= pending_value;
    end
endmodule
