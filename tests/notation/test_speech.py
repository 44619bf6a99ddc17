from collections import Counter

import pytest

import cluesat
from cluesat import Answer, Has, InputError, Lacks, Suggestion
from cluesat.notation import text_file
from tests.games import FRIDAY, HEADER, ROOT, marks, notes
from tests.speech import FAMILY, FIRST_NAMES, evening

LINES = [line.split("\t") for line in (ROOT / "tests/data/lines.tsv").read_text(encoding="utf-8").splitlines()[1:]]
MORE_LINES = [
    ("i suggested plum/rope/hall -> gran (rope)", "Ann asks Plum, Rope, Hall; Gran shows Rope"),
    ("mum asked rev green hall, dad showed", "Mum asks Green, Revolver, Hall; Dad shows"),
    ("mum plum rope hall dad and sarah passed", "Mum asks Plum, Rope, Hall; Dad passes; Sarah passes"),
    ("mum plum knife hall dad, sarah and gran passed, me knife", "Mum asks Plum, Knife, Hall; Ann shows Knife"),
    ("mum plum rope hall dad no sarah yes", "Mum asks Plum, Rope, Hall; Sarah shows"),
    ("Mum - plum rope hall - Sarah", "Mum asks Plum, Rope, Hall; Sarah shows"),
    ("mum asked plum rope hall (sarah showed)", "Mum asks Plum, Rope, Hall; Sarah shows"),
    ("dad passed on plum rope hall", "Dad lacks Plum / Dad lacks Rope / Dad lacks Hall"),
    ("dad made a wrong accusation", "Dad accuses ?, ?, ?; wrong"),
    ("green didn't do it", "envelope lacks Green"),
    ("mum asked plum rope hall. dad couldn't, sarah did", "Mum asks Plum, Rope, Hall; Sarah shows"),
    ("I asked plum ? hall and got the rope from dad", "Ann asks Plum, Rope, Hall; Dad shows Rope"),
    ("mum asked plum rope hall, dad passed, ? showed", "Mum asks Plum, Rope, Hall; Dad passes; someone shows"),
    ("mum plum rope hall dad passed, sarah too", "Mum asks Plum, Rope, Hall; Dad passes; Sarah passes"),
    ("mum plum rope hall dad didn't, nor did sarah, gran did", "Mum asks Plum, Rope, Hall; Gran shows"),
    ("mum's turn: plum, rope, hall. nothing from dad, sarah rope", "Mum asks Plum, Rope, Hall; Sarah shows Rope"),
    ("right, mum plum rope hall dad passed, everyone else passed", "Mum asks Plum, Rope, Hall; nobody shows"),
    ("gran asked plum rope hall, everyone passed except sarah", "Gran asks Plum, Rope, Hall; Sarah shows"),
    ("mum green rev hall dad rev", "Mum asks Green, Revolver, Hall; Dad shows Revolver"),
    ("mum must pipe hall no", "Mum asks Mustard, Lead Pipe, Hall; nobody shows"),
    ("- dad has Rev. Green", "Dad has Green"),
    ("mum plum rope hall ?", "Mum asks Plum, Rope, Hall; someone shows"),
    ("mum ? ? ? dad", "Mum asks ?, ?, ?; Dad shows"),
    ("dad accused and was wrong", "Dad accuses ?, ?, ?; wrong"),
    ("dad accuses ? ? ?; wrong", "Dad accuses ?, ?, ?; wrong"),
    ("the murderer is green", "envelope has Green"),
    ("green is not the murderer", "envelope lacks Green"),
    ("the room is the hall or the study", "envelope has one of Hall, Study"),
    ("mum asked plum rope hall, nobody showed. Nobody else has plum", "Mum asks Plum, Rope, Hall; nobody shows"),
    ("my turn: plum knife hall and got nothing", "Ann asks Plum, Knife, Hall; nobody shows"),
    ("I accused plum rope hall and I was wrong", "Ann accuses Plum, Rope, Hall; wrong"),
    ("mum won with plum rope hall", "Mum accuses Plum, Rope, Hall; right"),
    ("dad passed on plum and rope", "Dad lacks Plum / Dad lacks Rope"),
    ("dad showed plum, mum showed me one of rope, hall", "Dad has Plum / Mum has one of Rope, Hall"),
    ("I got plum from dad", "Dad shows Plum to Ann"),
    ("I showed dad the wrench", "Ann shows Wrench to Dad"),
    ("dad showed the plum to everyone", "Dad shows Plum to everyone"),
    ("dad showed everybody plum", "Dad shows Plum to everyone"),
    ("dad revealed the rope", "Dad shows Rope to everyone"),
    ("dad showed mum a card", "Dad shows ? to Mum"),
    ("dad showed him plum", "Dad has Plum"),
    ("dad and mum left", "Dad leaves / Mum leaves"),
    ("mum ? ? hall -", "Mum asks ?, ?, Hall; nobody shows"),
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
def test_a_spoken_line_means_its_long_form_in_a_file_when_recorded_and_as_a_claim(typed, meant):
    long_form = notes(*meant.split(" / "), header=FAMILY)
    recorded = notes(header=FAMILY)
    deals = cluesat.odds(long_form).deals
    if "leaves" not in meant:
        assert cluesat.odds(recorded).chance(typed) == pytest.approx(deals / cluesat.odds(recorded).deals)
    assert recorded.record(typed) == recorded.events[-1]
    assert recorded.events == notes(typed, header=FAMILY).events
    assert (marks(recorded), cluesat.odds(recorded).deals) == (marks(long_form), deals)
    assert recorded.events == long_form.events or recorded.line(1) == "Mum asks Plum, ?, Hall; Dad passes; Sarah shows"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("dad had rev green", "could name Revolver and Green, or fewer cards"),
        ("mum asked plum rope hall, dad showed me nothing", "Mum asked, so no card is shown to Ann"),
        ("mum asked plum rope hall, dad skipped sarah", "not whole"),
        ("mum asked plum rope hall, dad showed, sarah didn't", "Sarah passed, or had no turn to answer"),
        ("mum asked plum rope hall, then dad", "not whole"),
        ("mum asked plum rope hall, dad answered", "not whole"),
        ("mum plum rope hall dad, sarah passed", "not understood"),
        ("mum plum rope hall gran, dad and sarah passed", "say whether Gran showed a card or passed"),
        ("mum plum rope hall dad no card", "passed, or shown a card that you did not see"),
        ("mum asked plum rope hall, dad ?", "not understood"),
        ("mum asked plum rope hall, dad passed -", "does not say who showed"),
        ("mum said plum rope hall", "does not say who showed"),
        ("dad has rope or plum, hall or kitchen", 'or write "has one of"'),
        ("dad has one of dining hall", "one card or two"),
        ("dad has a lead", "not understood"),
        ("dad has rope, I think", '"I think" casts doubt'),
        ("dad has rev", "“Dad has Revolver” or “Dad has Green”"),
        ("dad has dining hall", "could be one card or two"),
        ("dad showed the room", '"room" is a word'),
        ("dad got the rope", "not whole"),
        ("it was the rope", '"it" could be the envelope'),
        ("It wasn't green wrench kitchen", '"it" could be the envelope'),
        ("envelope lacks green, rope and hall", "each card, or only all together"),
        ("dad doesn't have plum, rope and hall", "could deny each of those cards"),
        ("dad showed mum green rope kitchen", "could hold all of those cards, or one"),
        ("dad showed mum green, rope and kitchen", "could hold all of those cards, or one"),
        ("dad and mum have one of rope, hall", "one each, or one between them"),
        ("nobody had green rope or kitchen", "none but an asker"),
        ("nobody else has green", "none but an asker"),
        ("nobody has the knife", "“no player holds Knife” or “no player but Ann holds Knife”"),
        ("? plum rope hall dad", "needs its asker"),
        ("mum asked plum rope hall ?", "not whole"),
        ("mum guessed plum rope hall, no", "not understood"),
        ("mum plum rope hall ->", "does not say who showed"),
        ("mum plum rope hall - dad skips", "more than one way"),
        ("mum,plum,rope,hall,,", "does not say who showed"),
        ("mum asked plum rope hall, dad and sarah don't have plum", "not whole"),
        ("mum asked plum rope hall, dad passed, sarah did", 'could mean "passed" or "showed"'),
        ("mum plum rope hall dad showed, everyone else passed", "or had no turn to answer"),
        ("a accuses plum rope hall wrong", '"a" is a word, so it is not taken for Ann'),
        (
            "Plum asked green rope hall, Mustard showed",
            "Plum is a card, and not a player. Use the player's name, or add",
        ),
        ("mum asked green rope hall, Mustard showed", "Mustard is a card, and not a player"),
        ("dad left and revealed the wrench", "but reveals 1"),
        ("dad showed everyone a card", "say which card Dad showed"),
        ("dad has rope # a note\u2028mum has hall", "one line at a time"),
        ("dad has rope and hall or plum", 'or write "has one of"'),
        ("mum plum rope hall dad passed and sarah", "not whole"),
        ("mum plum rope hall dad passed, then sarah", "not whole"),
        ("dad doesn't have plum but rope", "not whole"),
        ("dad doesn't have plum, just rope", "not understood"),
        ("dad doesn't have both plum and rope", "could deny each"),
        ("dad has plum, er, rope", "not understood"),
        ("dad, actually mum doesn't have plum", "not understood"),
        ("mum accuses plum rope hall. I was wrong", "Mum accused, and not Ann"),
        ("dad lacks rope or hall", "could deny each"),
        ("dad might have rope", '"might" casts doubt'),
        ("dad could have rope", "not understood"),
        ("dad has rope?", "only what is sure"),
        ("mum plum? rope hall dad", "only what is sure"),
        ("dad has !rope", '"!rope" is not understood'),
        ("dad has rope, no, hall", "not understood"),
        ("dad was shown the rope", "not whole"),
        ("dad had miss peacock", "not understood"),
        ("mum asked plum rope hall, dad didn't answer", "not understood"),
        ("mum asked plum rope hall, dad passed a card", "not whole"),
        ("mum asked plum rope hall, dad showed me", "Mum asked, so no card is shown to Ann"),
        ("mum asked plum rope hall dad has rope", "not understood"),
        ("mum asked plum wrnech hall, dad showed", "Did you mean Wrench?"),
        ("mum asked p rope hall, dad showed", '"p" could be Peacock, Plum or Lead Pipe'),
        ("mum asked plum green ? dad showed", "one suspect, one weapon and one room"),
        ("dad accused plum rope hall", '"; right" or "; wrong"'),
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


def test_lines_at_tables_of_colliding_names_are_read_rightly_or_refused_and_make_no_false_mark():
    assert len(set(FIRST_NAMES)) > 300
    colliding, plain = Counter(), Counter()
    for seed in range(150):
        for kind, line, is_sure in evening(seed):
            assert kind in ("read", "refused"), (seed, line)
            (colliding if seed % 10 else plain)[kind] += is_sure
    assert colliding["read"] > 6 * colliding["refused"]
    assert plain["read"] > 30 * plain["refused"]


def test_a_spectator_has_no_i():
    with pytest.raises(InputError, match="spectator"):
        notes("I asked plum rope hall, bob showed", header="players: Ann, Bob\n")


def at_a_table_with(name, *lines):
    return notes(*lines, header=HEADER.replace("Bob", name))


@pytest.mark.parametrize(
    ("name", "typed", "meant"),
    [
        ("Mel", "me plum wrench hall dan", "Ann asks Plum, Wrench, Hall; Dan shows"),
        ("Ian", "I green wrench kitchen dan", "Ann asks Green, Wrench, Kitchen; Dan shows"),
        ("Noah", "cat green wrench lounge no", "Cat asks Green, Wrench, Lounge; nobody shows"),
        ("Noah", "cat green wrench lounge noa", "Cat asks Green, Wrench, Lounge; Noah shows"),
        ("Kit", "Kit asks Plum, Rope, Kitchen; Cat shows Kit", "Kit asks Plum, Rope, Kitchen; Cat shows"),
        ("Kit", "kit plum rope kitc cat kitc", "Kit asks Plum, Rope, Kitchen; Cat shows Kitchen"),
        ("Bob Mustard", "mustard green rope hall cat", "Bob Mustard asks Green, Rope, Hall; Cat shows"),
        ("Plum", "prof plum has green", "Plum has Green"),
        ("He", "He has green", "He has Green"),
    ],
)
def test_a_word_and_a_name_that_collide_each_keep_their_own_meaning(name, typed, meant):
    assert at_a_table_with(name, typed).events == at_a_table_with(name, meant).events


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("Henry", "he has green", '"he" is a word, so it is not taken for Henry'),
        ("He", "he has green", "could be that word or that player"),
        ("Wendy", "we have green", "not taken for Wendy"),
        ("Nils", "cat green wrench lounge nil", "not taken for Nils"),
        ("Bill", "Cat showed Bill", "Cat showed a card to Bill"),
        ("Billy", "Cat showed Bill", "Cat showed a card to Billy"),
        ("Bill", "Cat has Bill", '"Bill" is a name itself, so it is not taken for Billiard Room'),
        ("Bill Smith", "Cat has Bill", "not taken for Billiard Room"),
        ("Hallie", "cat green wrench lounge hall", "Hall is a card, and not a player"),
        ("Green", "Cat showed Green", "Cat showed a card to Green"),
        ("Green", "Green asks Green, Wrench, Lounge; Cat shows Green", "more than one way"),
        ("Nobody", "cat green wrench lounge nobody", "could be that word or that player"),
        ("May", "Dan asked green wrench lounge, Cat may pass", "not understood"),
        ("May", "may have the wrench", '"may have" could be a guess'),
        ("Green", "Cat asked green about rope hall, dan showed", "not understood"),
        ("Green", "Cat showed green wrench or lounge", "could hold all of those cards, or one"),
        ("So", "So, Cat lack white", 'put "and" before Cat'),
        ("Bob Mustard", "bob mustard wrench lounge cat", "could be that player, or the player and a card"),
        ("Green", "Cat has the wrench, not Green", "say what Green lacks"),
        ("Me", "Me has Green", "more than one way"),
    ],
)
def test_a_collision_with_two_readings_is_refused(name, typed, cause):
    with pytest.raises(InputError, match="line 4") as raised:
        at_a_table_with(name, typed)
    assert cause in str(raised.value)


@pytest.mark.parametrize("earlier", ["Bob asked green wrench kitchen", "bob green ? kitchen -", "Cat leaves"])
def test_nobody_is_refused_where_it_could_leave_out_a_player(earlier):
    with pytest.raises(InputError, match=r"“no player holds Wrench” or “no player but (Bob|Cat) holds Wrench”"):
        notes(earlier, "nobody has the wrench")


def test_nobody_is_everybody_once_the_question_is_past():
    events = notes("bob green wrench kitchen cat", "cat white pipe lounge dan", "nobody has the wrench").events
    assert events[2:] == tuple(Lacks(player, "Wrench") for player in ("Bob", "Cat", "Dan"))


def test_a_line_means_the_same_as_a_claim_and_as_a_record():
    notebook = notes("Cat has Green")
    line = "Bob asked Green, Wrench, Kitchen and Dan showed Kitchen"
    assert not notebook.possible(line)
    with pytest.raises(cluesat.Contradiction):
        notebook.record(line)


def test_claims_are_answered_as_people_put_them():
    notebook = cluesat.load(FRIDAY)
    chance = cluesat.odds(notebook).chance
    assert notebook.proves("Dan does not have Rope")
    assert notebook.proves("Mustard is not in the envelope")
    assert chance("The murderer is Green") == chance(Has("envelope", "Green"))
    assert chance("if Bob has Green then Cat has Kitchen") == chance(~Has("Bob", "Green") | Has("Cat", "Kitchen"))
    with pytest.raises(InputError, match="no player but Ann"):
        notebook.proves("Nobody has the Rope")


def test_a_turn_that_was_half_caught_is_one_event_in_every_form():
    lines = "Bob asks Green, ?, Kitchen; Cat passes; Dan shows", "Cat asks ?, Wrench, ?; Dan passes; someone shows"
    notebook = notes(*lines, "Dan accuses ?, ?, ?; wrong")
    assert notebook.events[1] == Suggestion("Cat", (None, "Wrench", None), (Answer("Dan", False), Answer(None, True)))
    assert (notebook.line(1), notebook.line(2)) == lines
    assert notebook.to_dict()["events"][1]["answers"][1] == {"player": None, "shows": True}
    for form in ("text", "json"):
        assert cluesat.loads(cluesat.dumps(notebook, form)).game == notebook.game


def test_where_everyone_answers_the_rest_may_show():
    header = "players: Ann, Bob, Cat\nanswering: everyone\n"
    (event,) = notes("ann asked plum rope study, bob passed, the rest showed", header=header).events
    assert event.answers == (Answer("Bob", False), Answer("Cat", True))


def test_a_file_of_spoken_lines_has_a_limit_and_the_long_form_has_none(monkeypatch):
    monkeypatch.setattr(text_file, "STEPS_A_FILE", 10_000)
    with pytest.raises(InputError, match="the limit is about 10,000 short or spoken lines"):
        notes(*["bob has one of green wrench lounge"] * 200)
    assert notes(*["Bob has one of Green, Wrench, Lounge"] * 200).turn == 200


def test_the_limit_has_room_for_10_000_everyday_lines(monkeypatch):
    monkeypatch.setattr(text_file, "STEPS_A_FILE", text_file.STEPS_A_FILE * len(LINES) // 10_000)
    assert text_file.read_text(FAMILY + "\n".join(typed for typed, _ in LINES), "the lines").events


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
