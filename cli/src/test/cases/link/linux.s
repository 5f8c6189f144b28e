# Starts picolibc under Linux, whose loader has put the variables where they run.
	.globl _start
	.section .text.init.enter, "ax"
_start:	.option push
	.option norelax
	la tp, __tls_base
	.option pop
	call __libc_init_array
	call main
	tail exit
