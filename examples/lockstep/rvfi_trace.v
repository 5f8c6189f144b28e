// Writes the trace that `opwright compare` reads, from the RVFI signals of a 32-bit RISC-V core.
// The testbench opens the file, and calls the task `finish` when the run is over.
module rvfi_trace (
    input clock,
    input [31:0] file,
    input rvfi_valid,
    input [31:0] rvfi_pc_rdata, rvfi_pc_wdata,
    input [4:0] rvfi_rd_addr,
    input [31:0] rvfi_rd_wdata,
    input [31:0] rvfi_mem_addr, rvfi_mem_rdata, rvfi_mem_wdata,
    input [3:0] rvfi_mem_rmask, rvfi_mem_wmask
);
  integer steps = 0;
  integer lane;

  always @(posedge clock)
    if (rvfi_valid) begin
      if (steps == 0) $fwrite(file, "trace x\n");
      $fwrite(file, "%h next=%h", rvfi_pc_rdata, rvfi_pc_wdata);
      if (rvfi_rd_addr != 0) $fwrite(file, " x%0d=%h", rvfi_rd_addr, rvfi_rd_wdata);
      for (lane = 0; lane < 4; lane = lane + 1) begin
        if (rvfi_mem_rmask[lane])
          $fwrite(file, " mem[%h]?%h", rvfi_mem_addr + lane, rvfi_mem_rdata[8*lane+:8]);
        if (rvfi_mem_wmask[lane])
          $fwrite(file, " mem[%h]=%h", rvfi_mem_addr + lane, rvfi_mem_wdata[8*lane+:8]);
      end
      $fwrite(file, "\n");
      steps <= steps + 1;
    end

  task finish;
    $fwrite(file, "end %0d\n", steps);
  endtask
endmodule
