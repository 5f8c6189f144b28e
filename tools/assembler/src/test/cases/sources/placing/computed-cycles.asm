; options: isa=counted listing
        delay 0
        delay 7
        shift
