// Writes +trace=FILE for `opwright compare`, from the RVFI signals of a 32-bit RISC-V core.
// `opwright gen verilog --isa rv32imc --name riscv` writes the module riscv_trace. The testbench
// calls the task `finish` when the run is over.
module rvfi_trace (
    input clock,
    input rvfi_valid,
    input [31:0] rvfi_pc_rdata, rvfi_pc_wdata,
    input [4:0] rvfi_rd_addr,
    input [31:0] rvfi_rd_wdata,
    input [31:0] rvfi_mem_addr, rvfi_mem_rdata, rvfi_mem_wdata,
    input [3:0] rvfi_mem_rmask, rvfi_mem_wmask
);
  riscv_trace #(.REGISTERS("x")) trace ();
  integer lane;

  always @(posedge clock)
    if (rvfi_valid) begin
      trace.step(rvfi_pc_rdata);
      trace.next(rvfi_pc_wdata);
      trace.reg_x(rvfi_rd_addr, rvfi_rd_wdata);
      for (lane = 0; lane < 4; lane = lane + 1) begin
        if (rvfi_mem_rmask[lane])
          trace.load_mem(rvfi_mem_addr + lane, 1, {56'd0, rvfi_mem_rdata[8*lane+:8]});
        if (rvfi_mem_wmask[lane])
          trace.store_mem(rvfi_mem_addr + lane, 1, {56'd0, rvfi_mem_wdata[8*lane+:8]});
      end
    end

  task finish;
    trace.finish;
  endtask
endmodule
