; options: gc map
        org $100
        keep handlers
        call video.clear
        module video
clear:  call fill
        jp wait
fill:   ret
        endmodule
        module sound
beep:   call tables
        endmodule
        module handlers
tick:   reti
        endmodule
!library maths
        global square
square: ret
endlibrary
!library unused
tables: call never_defined
endlibrary
wait:   halt
