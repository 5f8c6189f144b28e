// A model of keywords.isa on the generated decoder. It runs vectors, or with +trace writes one step.
module core;
  `include "cpu.vh"
  reg [CPU_WIDTH-1:0] w;
  wire [CPU_BITS_OF_KIND-1:0] kind;
  wire [1:0] length, op_w, op_address, op_a;
  wire [3:0] op_illegal, op_A;
  wire [11:0] op_unused;
  wire illegal;
  cpu_decoder decoder (
      .w, .address(10'd0), .kind, .length, .illegal, .op_w, .op_address, .op_a, .op_illegal, .op_A, .op_unused
  );
  cpu_vectors v ();
  cpu_trace trace ();
  integer fault;

  initial begin
    if (!$value$plusargs("fault=%d", fault)) fault = 0;
    if ($test$plusargs("trace")) begin
      trace.set;
      trace.reg_state(1);
      trace.step(0);
      trace.found_edge(1);
      trace.reg_reg(1, 12'h004);
      trace.load_wire(0, 1, 64'hf004);
      trace.store_wire(0, 0, 0);
      trace.reg_logic(0);
      trace.next(1);
      trace.finish;
      $finish(0);
    end
    if (fault == 6) v.ignore("logic");
    v.next;
    while (v.more) begin
      w = {v.read_wire(v.reg_begin), v.read_wire(v.reg_begin + 10'd1)};
      #1 v.cycles = fault == 1 ? 2 : 1;
      if (illegal) v.trap = fault == 2 ? 0 : "illegal";
      else v.reg_begin = v.reg_begin + length;
      if (`CPU_IS_INPUT_w_address(kind)) begin
        v.reg_reg[op_w] = v.read_wire(v.reg_reg[op_address]);
        v.reg_logic = fault >= 5 ? 1'bx : v.reg_reg[op_w] == 0;
      end else if (`CPU_IS_ASSIGN_illegal_a(kind)) begin
        if (fault != 3) v.write_output(op_illegal, v.reg_reg[op_A]);
      end else if (`CPU_IS_FORCE_a_a(kind)) v.reg_reg[op_a] = v.read_output(op_A);
      else if (`CPU_IS_RELEASE_a_unused(kind)) v.write_wire(op_unused + (fault == 4), v.reg_reg[op_a]);
      else if (!illegal) v.reg_kind = !v.reg_state;
      v.check;
      v.next;
    end
    v.finish;
  end
endmodule
