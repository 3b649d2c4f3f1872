"""What the French, German and Spanish releases draw otherwise than the English ones, so that their writing is read.

The fingerprints are those of the fonts in einstein95's disassemblies: pokered-fr, pokered-de and pokered-es.
"""

from gen1.symbols import BAR_LABEL, BAR_START, LEVEL, unspell

_FINGERPRINTS = {
    "m": 0x72F28A545C, "à": 0xA2E9F52D52, "è": 0x1C160477E2, "é": 0xE5D3BF3E13, "ù": 0xBF39F60077, "ß": 0x7C677AD79F,
    "ç": 0x5B9F98BA7D, "Ä": 0x7EEE72EE6A, "Ö": 0x3334744F2E, "Ü": 0x4207B50FDD, "ä": 0xA5618F498C, "ö": 0xFB33CD4323,
    "ü": 0x61FB7751C3, "ë": 0xEAAB5E7DAD, "ï": 0xA12D8AD39E, "â": 0xC2F9B73BA9, "ô": 0x246C633B5F, "û": 0x78C80EDEC9,
    "ê": 0xBBF37D0B50, "î": 0x92A42403E2, "c'": 0xC506835C49, "d'": 0x996E1376F5, "j'": 0x6C3919C57C,
    "l'": 0x2E17739F48, "m'": 0x5D4E86D110, "n'": 0xE1883E6B1F, "p'": 0x484FE9B5AB, "s'": 0x20EAC6D456,
    "t'": 0xD45E44C398, "u'": 0xE0383FC1E3, "y'": 0xD86E0FCB29, "+": 0xA0D9B66666, "À": 0xC1871CE53B, "Á": 0xAE49324DBE,
    "È": 0x8A0776F2C5, "É": 0xA2871B84D3, "Ì": 0x504DA6CF1E, "Í": 0x229A7F1C8C, "Ñ": 0x2BDBAC8113, "Ò": 0xE39290F95D,
    "Ó": 0x5921D51EB9, "Ù": 0x4B6842E95A, "Ú": 0xBC5344C2BD, "á": 0x08E0789F9C, "ì": 0x8385FD902F, "í": 0x3BA85CE868,
    "ñ": 0x6C0AEAF298, "ò": 0xD6601B351C, "ó": 0x5561562BA6, "ú": 0xDF2387A659, "º": 0x52C30FFB4C, "&": 0xF82CF9B9A2,
    "'m": 0x563B971A70, "'r": 0xF99BD2205D, "¿": 0x5FD61B4E91, "¡": 0x389E6326F2, LEVEL: 0x5571E5A707,
}  # fmt: skip

GLYPHS = (
    {fingerprint: unspell(letters) for letters, fingerprint in _FINGERPRINTS.items()}
    | dict.fromkeys((0x0FD66252A9, 0xC77EF0C672, 0x9739115772), BAR_START)
    | dict.fromkeys((0x3E8E7724E7, 0xB224F04A20, 0x0F81B307B1), BAR_LABEL)
)
