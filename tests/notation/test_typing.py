import pytest

import cluesat
from cluesat.notation.set_up import editions
from tests.games import FRIDAY, ROOT, notes


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bob wh rev lou dan", "Bob asks White, Revolver, Lounge; Dan shows"),
        ("ann gr wr ki cat wr", "Ann asks Green, Wrench, Kitchen; Bob passes; Cat shows Wrench"),
        ("cat pe pipe lib -", "Cat asks Peacock, Lead Pipe, Library; nobody shows"),
        ("CAT dining room, col. mustard, LEAD PIPE nobody", "Cat asks Mustard, Lead Pipe, Dining Room; nobody shows"),
        ("b rev green lou d", "Bob asks Green, Revolver, Lounge; Dan shows"),
        ("b rev green rope lou d", "Bob asks Green, Rope, Lounge; Dan shows"),
        ("bob suggests hall spanner Miss Scarlet ;dan SHOWS", "Bob asks Scarlett, Wrench, Hall; Dan shows"),
        ("dan accuses dagger pea lib; WRONG", "Dan accuses Peacock, Knife, Library; wrong"),
        ("env has one of lead pipe billiard", "envelope has one of Lead Pipe, Billiard Room"),
    ],
)
def test_lines_as_people_type_them(typed, meant):
    assert notes(typed).events == notes(meant).events


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("bob p rev lou dan", '"p" could be Peacock, Plum or Lead Pipe'),
        ("bob wh ro lou dan", '"ro" could be Rope, Dining Room or Billiard Room'),
        ("bob wh wrnech lou dan", "Did you mean Wrench?"),
        ("bob wh da lou dan", 'no card "da"'),
        ("bob wh rev lou", "does not say who showed"),
        ("bob wh rev", "ends where a card is needed"),
        ("bob wh rev lou dna", 'no player "dna". Did you mean Dan?'),
        ("bob wh gr lou dan", "White and Green are suspects"),
        ("ann wh rev lou dan hall", "Dan shows Hall, but"),
    ],
)
def test_a_doubtful_line_is_refused_with_its_cause(typed, message):
    with pytest.raises(cluesat.InputError) as raised:
        notes(typed)
    assert message in str(raised.value)


def test_a_line_with_two_readings_is_not_guessed():
    header = "players: Green, Plum, White\nanswering: everyone\n"
    assert notes("green plum rope hall white", header=header).events[0].by == "Green"
    with pytest.raises(cluesat.InputError, match="more than one way"):
        notes("green white rope hall plum white", header=header)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-16-le", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", " \n\n"])
def test_encodings_and_line_endings_make_no_difference(tmp_path, encoding, ending):
    text = FRIDAY.read_text().replace("Cat", "Zoë")
    (tmp_path / "g.clue").write_bytes(text.replace("\n", ending).encode(encoding))
    assert cluesat.load(tmp_path / "g.clue").game == cluesat.loads(text).game


GAMES = {
    "classic": ("friday.clue", 21, "Wrench", "Cat"),
    "orchid": ("orchid.clue", 21, "Lead Pipe", "envelope"),
    "master-detective": ("master-detective.clue", 30, "Fountain", "Dan"),
    "discover-the-secrets": ("discover-the-secrets.json", 24, "Spa", "Cat"),
}


@pytest.mark.parametrize("edition", editions())
def test_each_edition_has_a_game(edition):
    file, cards, card, place = GAMES[edition]
    notebook = cluesat.load(ROOT / "examples" / file)
    assert (notebook.deck.edition, len(notebook.deck.cards), notebook[card, place].value) == (edition, cards, "yes")
    assert cluesat.odds(notebook)[card, place] == 1


@pytest.mark.parametrize("odd", [b"", b"\n"])
def test_a_file_with_a_stray_zero_byte_is_refused_as_no_text(tmp_path, odd):
    (tmp_path / "g.clue").write_bytes(FRIDAY.read_bytes().replace(b"Bob passes", b"Bob\0 passes") + odd)
    with pytest.raises(cluesat.InputError, match="not a text file"):
        cluesat.load(tmp_path / "g.clue")
