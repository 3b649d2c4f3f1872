"""The Japanese releases' font, screen layout, menu labels and message patterns."""

from gen1.languages.layout import SHARED_BOXES, Layout
from gen1.languages.model import Gen1Language
from gen1.languages.sheets import make_sheets
from pokemon.language.messages import MessageKind
from pokemon.language.model import Words
from pokemon.screens.page import Span
from pokemon.symbols import PICTURE

_FONT = (
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフホマミムメモヤユヨラルレロワヲンッャュョィ"
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをんっゃゅょ"
    "ー゜゛?!。ァゥェ▷▶▼♂円×./ォ♀0123456789"
)
_VOICED_RUNS = {
    0x05: "ガギグゲゴザジズゼゾダヂヅデド",
    0x19: "バビブボ",
    0x26: "がぎぐげござじずぜぞだぢづでど",
    0x3A: "ばびぶべぼ",
    0x40: "パピプポぱぴぷぺぽ",
}
_VOICED_CODES = {code: kana for first, run in _VOICED_RUNS.items() for code, kana in enumerate(run, first)}
_WORD_CODES = {
    0x54: "ポケモン",
    0x56: "……",
    0x5B: "パソコン",
    0x5C: "わざマシン",
    0x5D: "トレーナー",
    0x5E: "ロケットだん",
}

LAYOUT = Layout(
    boxes=SHARED_BOXES
    | {
        (12, 0, 19): "start_menu", (0, 0, 11): "item_pc", (14, 10, 19): "item_action",
        (11, 10, 19): "box_action", (9, 12, 19): "battle_menu", (0, 8, 9): "moves", (10, 8, 19): "forget_move",
        (13, 6, 19): "yes_no",
    },
    cursor_columns={"battle_menu": (10, 15), "safari_menu": (1, 12), "blackboard": (1, 6)},
    start_menu_left=12,
    enemy_heading=(Span(1, 2, 12),),
    player_heading=(Span(8, 10, 20),),
    move_type=Span(16, 15, 19),
    move_pp=Span(13, 14, 19),
    move_disabled=Span(15, 17, 18),
    party_name=Span(1, 3, 8),
    party_level=Span(1, 8, 11),
    party_status=Span(0, 8, 11),
    party_bar=Span(0, 12, 19),
    party_hp=Span(1, 12, 19),
    party_able=Span(1, 12, 20),
    summary_name=Span(1, 11, 16),
    summary_level=Span(1, 16, 19),
    summary_types=Span(10, 15, 19),
    summary_move=Span(10, 2, 10),
    typed=Span(2, 13, 18),
    case_key=Span(17, 2, 19),
    place=Span(1, 0, 10),
    fly_label=(Span(1, 5, 9), "へ とぶ"),
    fly_place=Span(1, 1, 5),
    dex_name_column=5,
    dex_action_column=12,
    text_speed_columns=(1, 8, 15),
    card_label="なまえ/",
    statuses={"ねむり": "SLP", "どく": "PSN", "やけど": "BRN", "こおり": "FRZ", "まひ": "PAR", "ひんし": "FNT"},
    able={"おぼえられる": True, "おぼえられない": False, "つかえる": True, "つかえない": False},
    yes="はい",
    pc="パソコン",
    floor=r"(ちか)?\d+かい",
)  # fmt: skip


LABELS = {
    "YES": ("はい",),
    "NO": ("いいえ",),
    "CANCEL": ("やめる", "キャンセル", "おわり", "いらない"),
    "CONTINUE": ("つづきからはじめる",),
    "NEW GAME": ("さいしょからはじめる",),
    "NEW NAME": ("じぶんできめる",),
    "OPTION": ("せってい", "せっていを かえる"),
    "POKéDEX": ("ずかん",),
    "POKéMON": ("ポケモン",),
    "PKMN": ("ポケモン",),
    "ITEM": ("どうぐ",),
    "SAVE": ("レポート",),
    "EXIT": ("とじる",),
    "USE": ("つかう",),
    "TOSS": ("すてる",),
    "STATS": ("つよさをみる",),
    "SWITCH": ("ならびかえ", "とりかえる"),
    "FIGHT": ("たたかう",),
    "RUN": ("にげる",),
    "BUY": ("かいに きた",),
    "SELL": ("うりに きた",),
    "QUIT": ("べつに いいです", "キャンセル"),
    "HEAL": ("あずける",),
    "WITHDRAW ITEM": ("どうぐを ひきだす",),
    "DEPOSIT ITEM": ("どうぐを あずける",),
    "TOSS ITEM": ("どうぐを すてる",),
    "WITHDRAW PKMN": ("ポケモンを つれていく",),
    "DEPOSIT PKMN": ("ポケモンを あずける",),
    "LOG OFF": ("スイッチを きる",),
    "RELEASE PKMN": ("ポケモンを にがす",),
    "CHANGE BOX": ("ボックスを かえる",),
    "SEE YA!": ("さようなら",),
    "WITHDRAW": ("ひきとる",),
    "DEPOSIT": ("あずける",),
    "FAST": ("はやい",),
    "MEDIUM": ("ふつう",),
    "SLOW": ("おそい",),
    "ON": ("じっくり みる",),
    "OFF": ("とばして みる",),
    "SHIFT": ("いれかえタイプ",),
    "SET": ("かちぬきタイプ",),
    "PALLET TOWN": ("マサラ",),
    "VIRIDIAN CITY": ("トキワ",),
    "PEWTER CITY": ("ニビ",),
    "CERULEAN CITY": ("ハナダ",),
    "LAVENDER TOWN": ("シオン",),
    "VERMILION CITY": ("クチバ",),
    "CELADON CITY": ("タマムシ",),
    "FUCHSIA CITY": ("セキチク",),
    "CINNABAR ISLAND": ("グレン",),
    "INDIGO PLATEAU": ("セキエイ",),
    "SAFFRON CITY": ("ヤマブキ",),
}


_BATTLE_WORDS = Words(
    enemy="てきの",
    rose="あがった",
    fell="さがった",
    greatly=("ぐーんと", "がくっと"),
    disabled="を ふうじこめた",
    enabled="かなしばりが とけた",
    stats={
        "こうげきりょく": "attack",
        "ぼうぎょりょく": "defense",
        "すばやさ": "speed",
        "とくしゅのうりょく": "special",
        "めいちゅうりつ": None,
        "かいひりつ": None,
    },
)

_PATTERNS = {
    MessageKind.GREW: (r"^(?P<who>.+)[はの] レベルが?(?P<what>\d+)",),
    MessageKind.LEARNED: (r"^(?P<who>.+)は あたらしく (?P<what>.+)を おぼえた(?!い)",),
    MessageKind.FORGOT: (r"^(?P<who>.+)は (?P<what>.+)の .* わすれた",),
    MessageKind.EVOLVED: (r"(?P<who>[^ ]+)は ?(?P<what>.+?)に しんかした",),
    MessageKind.WON_MONEY: (r"(?P<what>\d+)円 (?:てにいれた|ひろった)",),
    MessageKind.PP_CHANGED: (r"^(?P<what>.+)の わざポイントが ふえた", r"^わざポイントが かいふく"),
    MessageKind.TOOK_VITAMIN: (r"きそ ポイントが あがった",),
    MessageKind.FAINTED: (r"^(?P<who>.+)は (?:ちからつきた|たおれた)",),
    MessageKind.DAY_CARE: (r"しばらく.* あずかろう", r"(?P<what>[^ ]+)を ひきとった"),
    MessageKind.OBTAINED: (
        r"^(?P<what>.+)が でてきた",
        r"^(?P<who>.{1,5})は .*?「?(?P<what>[^ 「」]+?)」? ?を "
        r"(?:みつけた|もらった|てにいれた|とりかえした|あずかった)",
    ),
    MessageKind.CAUGHT: (r"を つかまえたぞ",),
    MessageKind.TRADED: (r"は (?P<what>[^ ]+)と .*こうかんした", r"こうかんした"),
    MessageKind.HEALED: (r"げんきに なりましたよ|やすみして げんきに|げんき いっぱいね",),
    MessageKind.BLACKED_OUT: (r"まっくらに",),
    MessageKind.USED_MOVE: (
        r"^(?P<who>.+?)は (?:めいれいをむしして ?)?(?P<what>[^ ]+?)(?:を つかった|を した|した)!$",
        r"^(?P<who>.+?)の (?:めいれいをむしして ?)?(?P<what>[^ !]+)(?: こうげき)?!$",
    ),
    MessageKind.GIVE_UP_MOVE: (r"あきらめ",),
    MessageKind.WANTS_MOVE: (r"^(?P<who>.+)は あたらしく (?P<what>.+)を おぼえたい",),
    MessageKind.OUT_OF_REACH: (r"とびあがった|もぐった",),
    MessageKind.WOKE_ALL: (r"^すべての ポケモンが",),
    MessageKind.SAVED: (r"かきのこした",),
    MessageKind.NO_ROOM: (r"(?:にもつ|もちもの|どうぐ)が? いっぱい|(?:もう|いじょう|あなた|で|て) もて(?:ない|ま)",),
    MessageKind.CHALLENGE: (r"^(?P<who>.+?)が\s*しょうぶを",),
    MessageKind.DEFEATED: (r"^(?P<who>.+)との しょうぶに かった",),
    MessageKind.SPEAKER: (r"^(?P<who>\S{1,6})『(?P<what>.*)",),
}

LANGUAGE = Gen1Language(
    code="ja",
    name="Japanese",
    sheets=make_sheets(_FONT, quotes="「」『』", narrow="ど", units="mkg"),
    string_codes=_VOICED_CODES | _WORD_CODES,
    card_tiles=dict.fromkeys((*range(0xE8, 0xF0), 0xF5), PICTURE) | {0xF4: ":"},
    species_name_bytes=5,
    hm_prefix="ひでんマシン",
    tm_prefix="わざマシン",
    layout=LAYOUT,
    labels=LABELS,
    battle_words=_BATTLE_WORDS,
    patterns=_PATTERNS,
    respellings={"とどけもの": "おとどけもの"},
    voicing_marks=True,
)
