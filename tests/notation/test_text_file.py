"""Titles, encodings, comments and spreadsheets: a file as people really save it."""

import pytest

import cluesat
from cluesat import InputError
from tests.games import FRIDAY, HEADER, notes


@pytest.mark.parametrize(
    "line",
    [
        "Bob has Rpoe",
        "Bbo has Rope",
        "Bob hsa Rope",
        "Bob has Laed Ppe",
        "Bob doesn't have the wrench",
        "Bob doesn't have the wrench, I think",
        "I showed Bob the rope",
        "Bob asks Gren, Wrnech, Lounge; Cat shows",
        "bob wh rev lou dna",
        "Dan has left",
        "Dan left early",
        "I am Ann",
        "We play anticlockwise",
        "Everybody shows tonight",
        "Two cards in the middle",
        "Bob has 5",
        "My cards are plum, rope, hall",
        "hands 5 5 4 4",
        "hand sizes: 5, 5, 4, 4",
        "Ann 5, Bob 4, Cat 5, Dan 4",
        "edition orchid",
        "Master Detective",
        "answering everyone",
        "anwsering = everyone",
        "Everyone answers",
        "Kitchen and Lounge are face up",
        "2 cards face down",
    ],
)
def test_a_line_above_the_header_that_could_be_more_than_a_title_is_refused(line):
    with pytest.raises(InputError, match=r'line 1: .* If it is the title, put "title:" before it'):
        cluesat.loads(f"{line}\n{HEADER}")
    assert cluesat.loads(f"title: {line}\n{HEADER}").game.title == line


@pytest.mark.parametrize("line", ["face up: Ktichen, Lonuge", "Face up: the rematch"])
def test_a_header_line_with_a_slip_is_never_a_title(line):
    with pytest.raises(InputError, match=r"line 1: no card .(Ktichen|rematch)"):
        cluesat.loads(f"{line}\n{HEADER}")


@pytest.mark.parametrize(
    "line",
    [
        "Friday at the cottage",
        "Ann and Bob",
        "Ann, Bob, Cat, Dan",
        "Bob has a birthday",
        "Who has the knife?",
        "Mustard in the Library with the Rope",
        "Me and my friends",
        "Game 2, 14 March 2026",
    ],
)
def test_an_ordinary_title_is_a_title(line):
    assert cluesat.loads(f"{line}\n{HEADER}").game.title == line


@pytest.mark.parametrize("line_break", "\u2028\u2029\x85\v\f")
def test_every_line_break_ends_a_comment(line_break):
    assert notes(f"Bob has Green  # a peek{line_break}Cat has White").turn == 2


def test_a_hash_that_could_be_part_of_a_name_is_refused():
    header = 'players: Ann, Bob\nsuspects: a, b\nweapons: c, d\nrooms: Bar, "Room #1"\n'
    assert notes('Ann has "Room #1" #2 was a guess', header=header).events[0].card == "Room #1"
    with pytest.raises(InputError, match='line 5: the "#" could start a comment or be part of a name'):
        notes("Ann asks a, c, Room #1; Bob shows", header=header)


HEADING = "Asker,Suspect,Weapon,Room,Shown by,Card"
ROWS = ["Ann,Green,Wrench,Kitchen,Cat,Wrench", "Bob,White,?,Lounge,Dan,", "Cat,Peacock,Lead Pipe,Library,nobody,-"]
TURNS = "ann green wrench kitchen cat wrench", "bob white ? lounge dan", "cat peacock pipe library -"


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "table",
    [
        [HEADING, *ROWS],
        [f"#,{HEADING},Notes", *(f"{number},{row},tea" for number, row in enumerate(ROWS, 1))],
        [",".join(reversed(row.split(","))) for row in (HEADING.upper(), *ROWS)],
        [",".join(f'"{cell}"' for cell in row.split(",")) for row in (HEADING, *ROWS)],
        [",,,,,", HEADING, ROWS[0], ",,,,,", HEADING, *ROWS[1:]],
    ],
)
def test_a_spreadsheets_rows_load_below_a_header(table, delimiter):
    text = "\n".join(table).replace(",", delimiter)
    assert notes(text, "Dan has Mustard").game == notes(*TURNS, "Dan has Mustard").game


def test_a_spreadsheet_may_put_every_cell_in_quotes():
    rows = [*HEADER.splitlines(), ",,", HEADING, *ROWS]
    text = "\n".join(",".join(f'"{cell}"' for cell in row.split(",")) for row in rows)
    assert cluesat.loads(text).game == notes(*TURNS).game


def test_a_spreadsheet_may_hold_the_header_too():
    header = 'Friday,,,,,\n"players: Ann, Bob, Cat, Dan",,,,,\nme:,Ann,,,,\nhand:,Plum,Rope,Knife,Hall,Study\n'
    assert notes(HEADING, *ROWS, header=header).game == notes(*TURNS, header="Friday\n" + HEADER).game


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADING, "Bob,Green,Wrench,Kitchen,,"], 'line 5: under "Shown by", the cell is empty. Did nobody show'),
        ([HEADING, "Bob,Green,Wrench,Kitchen"], "or is it not known who did?"),
        ([HEADING, "Bob,Green,,Kitchen,Dan,"], 'under "Weapon", the cell is empty'),
        ([HEADING, "Zed,Green,Rope,Kitchen,Dan,"], 'under "Asker", "Zed" is not understood'),
        ([HEADING, "Ann,Green,Rope,Kitchen,Cat,none"], "a pass, or a card that was not seen"),
        ([HEADING, "Ann,Green,Rope,Kitchen,-,Green"], "also says that nobody showed"),
        ([HEADING, "Ann,Green,Rope,Kitchen,Dan,,Cat skipped"], "a column that has no heading"),
        ([HEADING + ",Passed", "Bob,Green,Rope,Kitchen,Dan,,Cat"], 'line 4: the column "Passed" is not understood'),
    ],
)
def test_a_doubtful_row_is_refused_with_its_cause(rows, message):
    with pytest.raises(InputError) as raised:
        notes(*rows)
    assert message in str(raised.value)


@pytest.mark.parametrize("rows", [[HEADING, *ROWS], ROWS])
def test_a_table_of_turns_with_no_header_is_told_what_to_put_above_it(rows):
    with pytest.raises(InputError, match=r'line 1: this looks like a table of turns. Above it, put "players:"'):
        cluesat.loads("\n".join(rows))


def test_play_adds_to_a_spreadsheet_and_edits_it_without_losing_a_note(cli, tmp_path):
    (file := tmp_path / "g.clue").write_text(HEADER + "\n".join([f"{HEADING},Notes", *(f"{row},tea" for row in ROWS)]))
    assert cli("play", file, stdin="dan has mustard\nedit 1 ann green wrench kitchen cat\n").status == 0
    assert cluesat.load(file).game == notes("ann green wrench kitchen cat", *TURNS[1:], "dan has mustard").game
    assert file.read_text().count("tea") == 3


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n\n"])
def test_encodings_and_line_endings_make_no_difference(tmp_path, encoding, ending):
    text = FRIDAY.read_text().replace("Cat", "Zoë")
    (tmp_path / "g.clue").write_bytes(text.replace("\n", ending).encode(encoding))
    assert cluesat.load(tmp_path / "g.clue").game == cluesat.loads(text).game


def test_control_characters_in_a_comment_do_not_make_a_file_binary():
    assert cluesat.loads("players: Zoë, Bob  # \x1b[A\x1b[A\x07\n\x1a".encode()).players == ("Zoë", "Bob")


@pytest.mark.parametrize("odd", [b"", b"\n"])
def test_a_file_with_a_stray_zero_byte_is_refused_as_no_text(tmp_path, odd):
    (tmp_path / "g.clue").write_bytes(FRIDAY.read_bytes().replace(b"Bob passes", b"Bob\0 passes") + odd)
    with pytest.raises(cluesat.InputError, match="not a text file"):
        cluesat.load(tmp_path / "g.clue")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_bytes_are_read_as_a_file_is(encoding):
    assert cluesat.loads(HEADER.encode(encoding)).game == notes().game


@pytest.mark.parametrize("value", [None, 3, [HEADER]])
def test_other_types_are_refused(value):
    with pytest.raises(InputError, match="text, bytes or a dict"):
        cluesat.loads(value)
