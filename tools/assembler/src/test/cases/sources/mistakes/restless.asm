; options: dialect=sjasmplus
        ds after + 1
after
