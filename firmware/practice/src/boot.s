; Power-on, the vertical blank, and the two loops that must be fast.

        .area _HEADER (ABS)
        .org 0x40
        jp vblank
        .org 0x100
        nop
        jp start

; Where the tables are, for gen1/rom/practice.py, which lists them in this order.
        .org 0x150
        .db 1                           ; the version of this directory
        .dw _counts, _map_names, _empty_list, _zeros
        .dw _map_headers, _map_banks, _tilesets, _warp_tiles, _door_tiles, _carpet_tiles, _ledges
        .dw _base_stats, _dex_numbers, _creature_names, _learnsets
        .dw _moves, _move_names, _type_names, _type_chart, _item_names, _item_prices
        .dw _font_art, _panel_art, _sprite_sheets, _badge_art, _logo_art

        .area _CODE
        .area _DATA
        .area _CODE

SPRITE_COPIER = 0xFF80                  ; only high RAM can be read while sprites are copied

start:
        di
        ld sp, #0xE000
        ld hl, #0xC000
1$:     xor a
        ld (hl+), a
        ld a, h
        cp #0xE0
        jr nz, 1$
        ld hl, #copy_sprites
        ld de, #SPRITE_COPIER
        ld c, #copy_sprites_end - copy_sprites
2$:     ld a, (hl+)
        ld (de), a
        inc de
        dec c
        jr nz, 2$
        jp _main

copy_sprites:
        ld a, #0xC3
        ldh (0x46), a
        ld a, #40
1$:     dec a
        jr nz, 1$
        ret
copy_sprites_end:

; Like Red, show a third of the tile map each frame: all of it would not fit in one blank.
vblank:
        push af
        push bc
        push de
        push hl
        ld a, (_scroll_x)
        ldh (0x43), a
        ld a, (_scroll_y)
        ldh (0x42), a
        call SPRITE_COPIER
        ld hl, #_third_from
        ld a, (hl+)
        ld h, (hl)
        ld l, a
        ld a, (_third_to)
        ld e, a
        ld a, (_third_to + 1)
        ld d, a
        ld c, #6
1$:     .rept 20
        ld a, (hl+)
        ld (de), a
        inc e
        .endm
        ld a, e
        add #12
        ld e, a
        jr nc, 2$
        inc d
2$:     dec c
        jr nz, 1$
        call _after_vblank
        pop hl
        pop de
        pop bc
        pop af
        reti

; void copy(void *to, const void *from, u16 count): `to` in de, `from` in bc, `count` on the stack.
_copy::
        ldhl sp, #2
        ld a, (hl+)
        ld h, (hl)
        push bc
        ld c, a
        ld b, h
        pop hl
        inc b
        inc c
        jr 2$
1$:     ld a, (hl+)
        ld (de), a
        inc de
2$:     dec c
        jr nz, 1$
        dec b
        jr nz, 1$
        pop hl
        pop af
        jp (hl)

; void poke_video(u8 *to, u8 value): waits until the picture unit lets go of video RAM.
_poke_video::
        ld b, a
1$:     ei
        nop
        di
        ldh a, (0x41)
        and #2
        jr nz, 1$
        ld a, b
        ld (de), a
        reti

; sdcc calls through a function pointer by way of this.
___sdcc_call_hl::
        jp (hl)
