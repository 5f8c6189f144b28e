// Runs +program=FILE, a raw image, on the core until it jumps to itself or halts, and writes
// +trace=FILE for `opwright compare`. `opwright gen verilog` writes the module tiny16_trace.
module bench;
  reg clock = 0, reset = 1;
  reg [7:0] mem[0:65535];
  wire [15:0] fetch_address, address, stored, pc, next, result;
  wire [1:0] load_bytes, store_bytes;
  wire [2:0] d;
  wire [3:0] new_flags;
  wire valid, writes;
  wire [31:0] fetched = {
    mem[fetch_address+16'd3], mem[fetch_address+16'd2], mem[fetch_address+16'd1], mem[fetch_address]
  };
  wire [15:0] loaded = {mem[address+16'd1], mem[address]};
  tiny16 core (.*);
  tiny16_trace trace ();

  string name;
  integer file, at;
  initial begin
    for (at = 0; at < 65536; at = at + 1) mem[at] = 0;
    if (!$value$plusargs("program=%s", name)) $fatal(1, "add +program=FILE");
    file = $fopen(name, "rb");
    at = $fread(mem, file);
    for (at = 0; at < 8; at = at + 1) core.r[at] = 0;
    #3 reset = 0;
  end
  always #1 clock = !clock;

  always @(posedge clock)
    if (!reset && valid) begin
      if (store_bytes > 0) mem[address] <= stored[7:0];
      if (store_bytes > 1) mem[address+16'd1] <= stored[15:8];
      trace.step(pc);
      if (writes) trace.reg_r(d, result);
      trace.store_mem(address, store_bytes, stored);
      trace.reg_zero(new_flags[3]);
      trace.reg_negative(new_flags[2]);
      trace.reg_carry(new_flags[1]);
      trace.reg_overflow(new_flags[0]);
      // A core that has gone astray may never come to an end.
      if (next == pc || trace.steps == 100000) begin
        trace.finish;
        $finish(0);
      end
    end
endmodule
