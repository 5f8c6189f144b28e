/* The leading bits of some constants, from the first that is set. A narrow mantissa needs fewer. */
static const uint32_t ln_2[] = {
    0xB17217F7, 0xD1CF79AB, 0xC9E3B398, 0x03F2F6AF,
#if BITS > 64
    0x40F34326, 0x7298B62D, 0x8A0D175B, 0x8BAAFA2B, 0xE7B87620, 0x6DEBAC98, 0x559552FB, 0x4AFA1B10,
    0xED2EAE35, 0xC1382144, 0x27573B29, 0x1169B825,
#endif
};

static const uint32_t log2_e[] = {
    0xB8AA3B29, 0x5C17F0BB,
#if BITS > 64
    0xBE87FED0, 0x691D3E88, 0xEB577AA8, 0xDD695A58, 0x8B25166C, 0xD1A13247,
#endif
};

static const uint32_t log10_e[] = {
    0xDE5BD8A9, 0x37287195,
#if BITS > 64
    0x355BAAAF, 0xAD33DC32, 0x3EE34602, 0x45C9A202, 0x3A3F2D44, 0xF78EA53C,
#endif
};

static const uint32_t pi[] = {
    0xC90FDAA2, 0x2168C234,
#if BITS > 64
    0xC4C6628B, 0x80DC1CD1, 0x29024E08, 0x8A67CC74, 0x020BBEA6, 0x3B139B22,
#endif
};
