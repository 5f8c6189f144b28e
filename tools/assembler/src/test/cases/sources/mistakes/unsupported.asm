; options: dialect=sjasmplus
        MMU 7, 1
        LUA
          print("no assembly")
        ENDLUA
        OUTPUT "../elsewhere.bin"
