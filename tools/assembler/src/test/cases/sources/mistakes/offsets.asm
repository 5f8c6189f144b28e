; options: isa=offsets.vadl dialect=opwright
        org $100
        hop odd
        hop far
        br far
        db 0
odd:    ds 301
far:
