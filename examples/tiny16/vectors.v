// Runs +vectors=FILE on the core, one instruction at a time. `opwright gen verilog` writes the
// module tiny16_vectors.
module vectors;
  reg clock = 0, reset = 0;
  reg [31:0] fetched;
  reg [15:0] loaded;
  wire [15:0] fetch_address, address, stored, pc, next, result;
  wire [1:0] load_bytes, store_bytes;
  wire [2:0] d;
  wire [3:0] new_flags;
  wire valid, writes;
  tiny16 core (.*);
  tiny16_vectors v ();

  function [15:0] word_at(input [15:0] at);
    word_at = {v.read_mem(at + 16'd1), v.read_mem(at)};
  endfunction

  task tick;
    repeat (2) #1 clock = !clock;
  endtask

  integer at;
  task step;
    begin
      // Empty the pipeline, and put the vector's state into the core.
      reset = 1;
      tick;
      reset = 0;
      for (at = 0; at < 8; at = at + 1) core.r[at] = v.reg_r[at];
      core.flags = {v.reg_zero, v.reg_negative, v.reg_carry, v.reg_overflow};
      core.fetch_address = v.reg_pc;
      // Fetch.
      fetched = {word_at(v.reg_pc + 16'd2), word_at(v.reg_pc)};
      tick;
      // Execute.
      loaded = word_at(address);
      if (store_bytes > 0) v.write_mem(address, stored[7:0]);
      if (store_bytes > 1) v.write_mem(address + 16'd1, stored[15:8]);
      v.reg_pc = next;
      tick;
      {v.reg_zero, v.reg_negative, v.reg_carry, v.reg_overflow} = core.flags;
      // Write back.
      tick;
      for (at = 0; at < 8; at = at + 1) v.reg_r[at] = core.r[at];
    end
  endtask

  initial begin
    v.next;
    while (v.more) begin
      // The core does not detect illegal instructions, and `halt` stays at its address.
      if (v.expected_trap == 0 && v.name != "halt") begin
        step;
        v.check;
      end
      v.next;
    end
    v.finish;
  end
endmodule
