        struct Player
            lives.b
            score.w
        ends

        section ram
player: ds Player

        section rom
        ld sp, 0xD000
        call game.start
        halt
        db VERSION

        module game
start:  ld hl, defaults
        ld de, player
        ld bc, sizeof(Player)
        ldir
        ret
        endmodule

; Nothing calls this, so it is left out.
!library cheats
revive: ld hl, player + Player.lives
        inc (hl)
        ret
endlibrary

        section bank
defaults: Player 3, 1000

!test "a new game has three lives"
        call game.start
        assert [player + Player.lives] == 3
        assert [player + Player.score, 2] == 1000
endtest
