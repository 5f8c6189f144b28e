; options: overlap
        db 1, 2, 3, 4
        org 2
        db 9, 9, 9
        org 1
        db 7
