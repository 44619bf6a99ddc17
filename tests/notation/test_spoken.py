from contextlib import suppress

import pytest

import cluesat
from cluesat import InputError
from cluesat.notation.checks import scene_of
from cluesat.notation.lines import read_event
from cluesat.notation.reading import read_line
from tests.games import ROOT, marks, notes
from tests.speech import FAMILY, TABLES, Speaker, notebook_at

LINES = [line.split("\t") for line in (ROOT / "tests/data/lines.tsv").read_text(encoding="utf-8").splitlines()[1:]]
MORE_LINES = [
    ("i suggested plum/rope/hall -> gran (rope)", "Ann asks Plum, Rope, Hall; Gran shows Rope"),
    ("mum asked rev green hall, dad showed", "Mum asks Green, Revolver, Hall; Dad shows"),
    ("mum plum rope hall dad, sarah passed", "Mum asks Plum, Rope, Hall; Dad passes; Sarah passes"),
    ("mum asked plum rope hall? dad couldn't, sarah did", "Mum asks Plum, Rope, Hall; Sarah shows"),
    ("I asked plum ? hall and got the rope from dad", "Ann asks Plum, Rope, Hall; Dad shows Rope"),
    ("mum asked plum rope hall, dad passed, ? showed", "Mum asks Plum, Rope, Hall; Dad passes"),
    ("mum plum rope hall dad passed, sarah too", "Mum asks Plum, Rope, Hall; Dad passes; Sarah passes"),
    ("mum plum rope hall dad didn't, nor did sarah, gran did", "Mum asks Plum, Rope, Hall; Gran shows"),
    ("mum's turn: plum, rope, hall? nothing from dad, sarah rope", "Mum asks Plum, Rope, Hall; Sarah shows Rope"),
    ("right, mum plum rope hall dad showed, everyone else passed", "Mum asks Plum, Rope, Hall; Dad shows"),
    ("mum asked plum rope hall, everyone passed except gran", "Mum asks Plum, Rope, Hall; Gran shows"),
    ("my turn: plum knife hall and got nothing", "Ann asks Plum, Knife, Hall; nobody shows"),
    ("I accused plum rope hall and I was wrong", "Ann accuses Plum, Rope, Hall; wrong"),
    ("mum won with plum rope hall", "Mum accuses Plum, Rope, Hall; right"),
    ("dad passed on plum and rope", "Dad lacks Plum / Dad lacks Rope"),
    ("dad showed plum, mum showed me one of rope, hall", "Dad has Plum / Mum has one of Rope, Hall"),
    ("I got plum from dad", "Dad has Plum"),
    ("it's not plum", "envelope lacks Plum"),
    ("dad and mum left", "Dad leaves / Mum leaves"),
    ("? plum rope hall dad", "Dad has one of Plum, Rope, Hall"),
    ("mum ? ? hall -", "Dad lacks Hall / Sarah lacks Hall / Gran lacks Hall / Ann lacks Hall"),
    ("a accuses plum rope hall wrong", "Ann accuses Plum, Rope, Hall; wrong"),
    ("dad's got the rope but not the hall", "Dad has Rope / Dad lacks Hall"),
    ("neither dad nor mum has the rope", "Dad lacks Rope / Mum lacks Rope"),
    ("somebody has the rope", "envelope lacks Rope"),
    ("the rope is not in the envelope", "envelope lacks Rope"),
    ("dad revealed his hand: rope, hall, plum and green", "Dad reveals Rope, Hall, Plum, Green"),
    (
        "mum asked plum rope hall, nobody showed. mum accused plum rope hall and won",
        "Mum asks Plum, Rope, Hall; nobody shows / Mum accuses Plum, Rope, Hall; right",
    ),
]


@pytest.mark.parametrize(("typed", "meant"), [*LINES, *MORE_LINES])
def test_a_spoken_line_means_its_long_form_in_a_file_and_when_recorded(typed, meant):
    long_form = notes(*meant.split(" / "), header=FAMILY)
    recorded = notes(header=FAMILY)
    assert recorded.record(typed) == long_form.events[-1]
    assert recorded.events == notes(typed, header=FAMILY).events == long_form.events
    assert (marks(recorded), cluesat.odds(recorded).deals) == (marks(long_form), cluesat.odds(long_form).deals)
    assert cluesat.dumps(recorded) == cluesat.dumps(long_form)


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("mum plum rope hall sarah, dad passed", "Dad passes; Sarah passes” or “Mum asks Plum, Rope, Hall; Dad"),
        ("dad had rev green", "“Dad has Green”"),
        ("dad has rope and hall or plum", '"or" is not understood after "rope and hall"'),
        ("mum plum rope hall dad passed and sarah", "not whole"),
        ("mum plum rope hall dad passed, then sarah", "not whole"),
        ("dad doesn't have plum but rope", "not whole"),
        ("dad doesn't have plum, just rope", "not whole"),
        ("dad doesn't have both plum and rope", "not understood"),
        ("dad has plum, er, rope", "not whole"),
        ("dad, actually mum doesn't have plum", "not understood"),
        ("mum accuses plum rope hall. I was wrong", "Mum accused, and not Ann"),
        ("dad lacks rope or hall", "not understood"),
        ("dad might have rope", '"might" is not understood'),
        ("dad could have rope", "not understood"),
        ("dad has rope?", "only what is sure"),
        ("mum plum? rope hall dad", "only what is sure"),
        ("dad has !rope", "Did you mean Rope?"),
        ("dad has rope, no, hall", "not understood"),
        ("dad was shown the rope", "not whole"),
        ("dad had miss peacock", "not understood"),
        ("mum asked plum rope hall, dad didn't answer", "not understood"),
        ("mum asked plum rope hall, dad passed a card", "not whole"),
        ("mum asked plum rope hall, dad showed me", "Mum asked, so no card is shown to Ann"),
        ("mum asked plum rope hall dad has rope", "does not say that a card was shown"),
        ("mum asked plum wrnech hall, dad showed", "Did you mean Wrench?"),
        ("mum asked p rope hall, dad showed", '"p" could be Peacock, Plum or Lead Pipe'),
        ("mum asked ? ? ? dad showed", "none of the three"),
        ("mum asked plum green ? dad showed", "one suspect, one weapon and one room"),
        ("dad accused plum rope hall", '"right" or "wrong"'),
        ("dad and mum have the rope", "cannot all hold"),
        ("dad gives mum the rope", "cards change hands"),
        ("mum and dad swapped cards", "cards change hands"),
        ('{"type": "gives", "player": "Dad"}', "cards change hands"),
    ],
)
def test_what_is_doubtful_is_refused_with_its_cause(typed, cause):
    notebook = notes(header=FAMILY)
    with pytest.raises(InputError) as raised:
        notebook.record(typed)
    assert cause in str(raised.value)
    assert notebook.turn == 0


@pytest.mark.parametrize(
    "text",
    [
        "players: A, B\nsuspects: a, b\nweapons: c, d\nrooms: e, f\nmotives: greed, love\n",
        "players: A, B\nsuspects: a, b\nweapons: c, d\n",
        '{"version": 1, "players": [], "deck": {"suspect": ["a"], "weapon": ["b"], "room": ["c"], "motive": ["d"]}}',
    ],
)
def test_a_deck_of_other_than_three_categories_is_said_not_to_be_covered(text):
    with pytest.raises(InputError, match="only decks of three categories"):
        cluesat.loads(text)


@pytest.mark.parametrize(("header", "least_read"), list(zip(TABLES, (0.95, 0.95, 0.6, 0.7, 0.8), strict=True)))
def test_random_events_said_in_many_ways_are_read_rightly_or_refused(header, least_read):
    game = notebook_at(header).game
    scene = scene_of(game)
    read = 0
    for seed in range(400):
        line, meant = Speaker(game, seed).line()
        with suppress(InputError):
            meant = (read_event(line, scene),)  # The long and the short form win.
        with suppress(InputError):
            assert read_line(line, scene).events == meant, line
            read += 1
    assert read >= least_read * 400


def test_a_spectator_has_no_i():
    with pytest.raises(InputError, match="spectator"):
        notes("I asked plum rope hall, bob showed", header="players: Ann, Bob\n")


def test_i_is_not_guessed_where_it_may_be_ian():
    with pytest.raises(InputError, match="“Ian has Green” or “Tom has Green”"):
        notes("I have green", header=TABLES[2])


def test_no_is_not_nora():
    with pytest.raises(InputError, match="type more of the name"):
        notes("tom asked plum rope hall, no", header=TABLES[2])


def test_where_everyone_answers_the_rest_may_show():
    (event,) = notes("ann asked plum rope studio, bob passed, the rest showed", header=TABLES[4]).events
    assert event.answers == (cluesat.Answer("Bob", False), cluesat.Answer("Cat", True))


def test_a_player_with_a_title_can_be_cut_short():
    (event,) = notes("scarlett peacock candle ball rev green", header=TABLES[3]).events
    assert event.answers[-1] == cluesat.Answer("Reverend Green", shows=True)
    with pytest.raises(InputError, match="shows Green”"):
        notes("scarlett asked green candle ball, reve green", header=TABLES[3])


def test_names_need_no_accents_unless_they_tell_two_apart():
    header = "players: Zoë, Zoe, Łukasz\nsuspects: a1, a2\nweapons: Ståltråd, b2\nrooms: Küche, c2\n"
    notebook = notes("lukasz has kuche", "zoe lacks a1", header=header + "me: lukasz\nhand: kuche\n")
    assert notebook.events == (cluesat.Has("Łukasz", "Küche"), cluesat.Lacks("Zoe", "a1"))
    assert notebook["staltrad", "lukasz"].value == "no"


def test_undo_takes_back_a_whole_line_whether_recorded_or_loaded():
    lines = "mum has green", "dad has rope, hall and plum"
    loaded, recorded = notes(*lines, header=FAMILY), notes(header=FAMILY)
    for line in lines:
        recorded.record(line)
    for notebook in (loaded, recorded):
        notebook.undo()
        assert notebook.events == (cluesat.Has("Mum", "Green"),)
        notebook.redo()
        assert notebook.turn == 4
        notebook.replace(1, "mum has green and white")
        notebook.undo()
        assert notebook.turn == 4


def test_a_line_is_recorded_whole_or_not_at_all():
    notebook = notes(header=FAMILY)
    with pytest.raises(cluesat.Contradiction):
        notebook.record("dad has rope and knife")
    assert (notebook.turn, notebook["Rope", "Dad"].value) == (0, "unknown")


@pytest.mark.parametrize("title", ["Dad has left", "Face up: the rematch", "Mum has Kuche"])
def test_a_title_that_the_first_release_took_is_still_a_title(title):
    notebook = cluesat.loads(f"{title}\nplayers: Mum, Dad\nsuspects: a, b\nweapons: c, d\nrooms: Küche, f\n")
    assert (notebook.game.title, notebook.turn) == (title, 0)


def test_two_players_taken_for_one_are_warned_of():
    (warning,) = cluesat.loads("players: Ann, Bob and Tom\n").game.warnings
    assert '"Bob and Tom" was taken for one player' in warning
    assert not cluesat.loads(cluesat.dumps(cluesat.Notebook.new(["Ann", "Bob and Tom"]))).game.warnings
