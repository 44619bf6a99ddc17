import pytest

import cluesat
from tests.games import FRIDAY, notes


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
        ("bob wh da lou dan", '"da" is not understood after "bob wh"'),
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


def test_names_need_no_accents_unless_they_tell_two_apart():
    header = "players: Zoë, Zoe, Łukasz\nsuspects: Grün, a2, a3\nweapons: Ståltråd, b2\nrooms: Küche, c2, c3, c4\n"
    lines = "lukasz has kueche", "zoe lacks gruen", "zoë lacks staltrad", "zoe lacks kuche"
    notebook = notes(*lines, header=header)
    assert [notebook.line(number) for number in (1, 2, 3, 4)] == [
        "Łukasz has Küche",
        "Zoe lacks Grün",
        "Zoë lacks Ståltråd",
        "Zoe lacks Küche",
    ]


@pytest.mark.parametrize(
    "call",
    [
        lambda nb: nb["Rope", "user1"],
        lambda nb: nb["Rop", "Cat"],
        lambda nb: cluesat.why(nb, "Rope", "user1"),
        lambda nb: cluesat.odds(nb)["Rope", "user1"],
        lambda nb: cluesat.cnf(nb).variable("Rope", "user1"),
        lambda nb: nb.view.column("user1"),
        lambda nb: nb.record(cluesat.Has("user1", "Rope")),
        lambda nb: nb.record({"type": "has", "place": "user1", "card": "Rope"}),
        lambda nb: cluesat.Notebook.new(nb.players, me="user1", hand=nb.deck.cards[1:7]),
        lambda nb: cluesat.Notebook.new(nb.players, face_up=["Kit", "Rope", "Plum"]),
        lambda nb: cluesat.suggest(notes(), room="Kit"),
        lambda nb: cluesat.suggest(notes(), at="Kit"),
        lambda nb: cluesat.State.new(2, board=True, suspects=["Pl", "Green"]),
    ],
)
def test_a_program_gives_whole_names(call):
    notebook = cluesat.Notebook.new(["user12", "Cat", "Dan"])
    assert notebook["DAGGER", "USER12"].card == "Knife"
    with pytest.raises(cluesat.InputError, match="Did you mean"):
        call(notebook)


def test_the_command_line_takes_the_start_of_a_name(cli):
    assert cli("why", FRIDAY, "must", "env", "--json").json["card"] == "Mustard"
    assert cli("suggest", FRIDAY, "--room", "lib", "--json").json["suggestions"][0]["cards"][2] == "Library"
    assert cli("suggest", FRIDAY, "--at", "kit", "--roll", 7).status == 0
    assert "(Plum," in cli("simulate", "--board", "--players", 2, "--levels", "clauses", "--suspects", "pl,gr").out


def test_a_line_with_two_readings_is_not_guessed():
    header = "players: Green, Plum, White\nanswering: everyone\n"
    assert notes("green plum rope hall white", header=header).events[0].by == "Green"
    with pytest.raises(cluesat.InputError, match="more than one way"):
        notes("green white rope hall plum white", header=header)
