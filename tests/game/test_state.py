import copy
import pickle
from collections import Counter
from dataclasses import replace
from itertools import product
from random import Random

import pytest

import cluesat
from cluesat import Action, Deck, InputError, Notebook, State
from cluesat.game.state import replayed
from cluesat.notation.board import the_board
from tests import twins
from tests.games import FRIDAY, HEADER, ROOT, marks, notes, small_game, true_places
from tests.transcripts import Erratic

SMALL = Deck(["s0", "s1"], ["w0", "w1", "w2"], ["r0", "r1", "r2"])
TABLES = {
    "classic": {},
    "two": {"players": 2},
    "everyone-answers": {"players": 5, "edition": "master-detective"},
    "small": {"players": 3, "edition": SMALL},
    "empty-hands": {"players": 7, "edition": SMALL},
    "board": {"players": 3, "board": True},
    "crowded-board": {"players": 6, "board": True, "first": "roll"},
}


@pytest.fixture(params=TABLES.values(), ids=TABLES)
def table(request):
    return request.param


def some_action(state, random, accusing=0.04):
    """Each kind is as likely as another, since accusations would otherwise end every game in a round."""
    by_kind = {}
    for action in state.legal_actions():
        by_kind.setdefault(action.kind, []).append(action)
    kinds = [kind for kind in by_kind if kind != "accuse" or random.random() < accusing]
    actions = by_kind[random.choice(kinds)]
    into_rooms = [action for action in actions if action.to in the_board().rooms]
    return random.choice(into_rooms or actions)


def positions(table, seed, most=45):
    """One state, as it stands at each step of a random game."""
    state, random = State.new(seed=seed, **table), Random(seed)
    for _ in range(most):
        yield state
        if state.over:
            return
        state.apply(some_action(state, random))


def whole(state):
    return state.history, state.to_move, state.turn.asked, state.tokens, state.weapons, state.legal_actions()


def seen_from(state, seat):
    """All that one seat can tell."""
    own = state.legal_actions() if state.to_move == seat else None
    history = state.history
    public = state.to_move, state.turns, state.out, state.over, state.winner, state.tokens, state.weapons, history.walks
    asked = state.turn.asked
    me = history.table.players[seat - 1] if seat else None
    answers = asked and [(a.player, a.shows, a.card if me in (asked.by, a.player) else None) for a in asked.answers]
    return state.notebook(seat, "basic").game, own, public, asked and asked.cards, answers


def assert_truthful(state):
    where = true_places(state.history)
    assert sorted(where) == sorted(state.history.table.deck.cards)
    table, events = state.history.table, (*state.history.events, *filter(None, [state.turn.asked]))
    for at, event in enumerate(events):
        assert twins.true_of(event, where, table, twins.still_there(table, events[:at]))
        if isinstance(event, cluesat.Suggestion) and event.all_caught:
            seen = [bool(answer.card) for answer in event.answers if answer.shows and answer.player]
            assert not any(seen) if table.answering == "yes-or-no" else all(seen)


def test_random_legal_play_always_ends(table):
    for seed in range(12):
        state, random = State.new(seed=seed, **table), Random(seed)
        while not state.over:
            state.apply(random.choice(state.legal_actions()) if seed % 2 else some_action(state, random, 0.1))
        last = state.history.events[-1]
        assert (state.to_move, state.legal_actions(), state.unfinished) == (None, [], False)
        assert (state.winner is not None) == (last.cards == state.envelope)
        assert state.winner or len(state.out) == len(state.hands)
        assert_truthful(state)


@pytest.mark.parametrize(("board", "turns"), [(False, 4 * 21 * 2), (True, 12 * 21 * 2)])
def test_a_game_in_which_nobody_accuses_ends_at_the_turn_limit(board, turns):
    state, random = State.new(2, board=board), Random(1)
    while not state.over:
        state.apply(some_action(state, random, accusing=0))
    assert (state.turns, state.unfinished, state.winner) == (turns, True, None)


def test_each_legal_action_applies_and_each_other_is_refused(table):
    deck = State.new(**table).history.table.deck
    trios = Random(1).sample(list(product(*deck.categories)), 18)
    candidates = [
        *(Action(kind) for kind in ("roll", "passage", "stay", "end", "move", "ask", "show", "accuse", "fly")),
        *(Action(kind, trio) for kind in ("ask", "accuse") for trio in trios),
        *(Action("show", card=card) for card in deck.cards),
        *(Action("move", to=spot) for spot in the_board().spots),
    ]
    kinds = set()
    for state in (state for seed in range(3) for state in positions(table, seed, most=70)):
        before, legal = whole(state), state.legal_actions()
        assert len(set(legal)) == len(legal)
        for action in legal[:: 1 + len(legal) // 40]:
            state.clone().apply(action)
            kinds.add(action.kind)
        for action in set(candidates) - set(legal):
            with pytest.raises(InputError):
                state.apply(action)
        assert whole(state) == before
    assert kinds >= {"ask", "show", "accuse", *(["roll", "move", "end"] if table.get("board") else [])}


@pytest.mark.parametrize(
    ("action", "rule"),
    [
        (Action("end"), "may not pass"),
        (Action("roll"), "this game has none"),
        (Action("show", card="Rope"), "only in answer"),
        (Action("fly"), 'no action "fly"'),
        (Action(["ask"]), "no action"),
        (Action("ask"), "takes cards="),
        (Action("ask", ["Plum", "Rope", "Hall"], card="Rope"), "and nothing else"),
        (Action("ask", ["Plum", "Green", "Hall"]), "one suspect, one weapon and one room"),
        (Action("ask", "Plum, Rope, Hall"), "not a list"),
        (Action("accuse", ["Plum", "Rope", "Hlal"]), "Did you mean Hall"),
        (Action("accuse", [1, 2, [3]]), "by name"),
        ("ask", "not an Action"),
        (None, "not an Action"),
    ],
    ids=str,
)
def test_an_illegal_action_names_its_rule(action, rule):
    state = State.new()
    with pytest.raises(InputError, match=rule):
        state.apply(action)
    assert whole(state) == whole(State.new())


def test_nothing_follows_the_end():
    state = State.new()
    event = state.apply(Action("accuse", state.envelope))
    assert (state.winner, state.turns, event) == (1, 1, cluesat.Accusation("P1", state.envelope, True))
    with pytest.raises(InputError, match="the game is over"):
        state.apply(Action("end"))


@pytest.mark.parametrize("seat", [0, 5, -1, "1", 1.0, True])
def test_a_seat_that_is_not_there_is_refused(seat):
    state = State.new()
    for call in (state.notebook, state.resample, lambda seat: State.from_notebook(notes(), to_move=seat)):
        with pytest.raises(InputError, match=r"the seat (must be from 1 to 4|is a whole number)"):
            call(seat)


def test_actions_are_values():
    action = Action("ask", cards=["Plum", "Rope", "Hall"])
    assert action in set(State.new().legal_actions())
    assert pickle.loads(pickle.dumps(action)) == action == eval(repr(action))


def test_it_is_the_deal_that_simulate_plays():
    for choices in ({"players": 5, "deal": 7}, {"players": 3, "board": True, "first": "roll"}):
        state, played = State.new(seed=3, **choices), cluesat.simulate(3, "basic", **choices)
        assert (state.envelope, state.hands) == (played.envelope, played.hands)
        assert state.turn.player == (played.history.walks[0].player if choices.get("board") else "P1")


def test_where_everyone_answers_the_shows_come_one_after_another():
    state = State.new(4, edition="master-detective")
    deck = state.history.table.deck
    cards = [
        next(card for card in hand if card in cards)
        for hand, cards in zip(state.hands[1:], deck.categories, strict=True)
    ]
    assert state.apply(Action("ask", cards)) is None
    for seat, card in enumerate(cards, 2):
        assert (state.to_move, state.legal_actions()) == (seat, [Action("show", card=card)])
        assert state.notebook(1).events == ()
        event = state.apply(Action("show", card=card))
    assert (state.to_move, state.notebook(1).events) == (1, (event,))
    assert [answer.card for answer in state.notebook(3).events[0].answers] == [None, cards[1], None]


@pytest.mark.parametrize("clone", [State.clone, copy.copy, copy.deepcopy, lambda s: pickle.loads(pickle.dumps(s))])
def test_a_clone_is_independent_and_has_the_same_future(table, clone):
    for step, state in enumerate(positions(table, seed=1, most=20)):
        before, twins_ = whole(state), (clone(state), clone(state))
        assert whole(twins_[0]) == before
        for twin in twins_:
            random = Random(step)
            for _ in range(8):
                if not twin.over:
                    twin.apply(some_action(twin, random))
        assert whole(twins_[0]) == whole(twins_[1])
        assert state.over or whole(twins_[0]) != before
        assert whole(state) == before


def test_what_a_state_hands_out_cannot_change_it():
    state = State.new(board=True)
    before = copy.deepcopy(whole(state))
    state.tokens.clear()
    state.legal_actions().clear()
    state.notebook(1).record(cluesat.Has("envelope", state.envelope[0]))
    assert (whole(state), state.notebook(1).events) == (before, ())


def test_a_resampled_state_looks_the_same_to_its_seat_and_plays_on(table):
    differing = 0
    for step, state in enumerate(positions(table, seed=2)):
        seat = step % (len(state.hands) + 1) or None
        before = whole(state)
        twin = state.resample(seat, step)
        assert seen_from(twin, seat) == seen_from(state, seat)
        assert_truthful(twin)
        # It rests on nothing that the seat cannot see: the two give the same state again.
        assert whole(twin.resample(seat, 99)) == whole(state.resample(seat, 99))
        differing += twin.hands != state.hands
        random = Random(step)
        for _ in range(6):
            if not twin.over:
                twin.apply(some_action(twin, random))
        assert_truthful(twin)
        assert whole(state) == before
    assert differing > 1


def test_a_resampled_state_has_dice_of_its_own():
    def first_roll(state):
        state.apply(Action("roll"))
        return state.turn.walk.dice

    states = [State.new(seed=seed, board=True) for seed in range(72)]
    assert all(first_roll(state.clone()) == first_roll(state.clone()) for state in states)
    assert sum(first_roll(s.resample(1, seed)) == first_roll(s.clone()) for seed, s in enumerate(states)) < 10


def assert_uniform(draw, deals):
    drawn = Counter(frozenset(true_places(draw(seed).history).items()) for seed in range(30 * len(deals)))
    assert set(drawn) == {frozenset(where.items()) for where in deals}
    chi_square, freedom = sum((n - 30) ** 2 / 30 for n in drawn.values()), len(deals) - 1
    assert chi_square < freedom + 4 * (2 * freedom) ** 0.5


@pytest.mark.slow
def test_resampled_deals_are_uniform_even_while_a_card_is_awaited():
    tested = Counter()
    for seed in range(3):
        for state in positions(TABLES["small"], seed, most=6):
            game = state.notebook(3).game
            deals = twins.fitting_deals(game)
            if asked := state.turn.asked:
                shower = game.table.players[state.to_move - 1]
                deals = [w for w in deals if twins.true_of(asked, w) and shower in map(w.get, asked.cards)]
            if len(deals) > 5:
                assert_uniform(lambda seed, state=state: state.resample(3, seed), deals)
                tested[bool(asked)] += 1
    assert min(tested[True], tested[False]) > 2


@pytest.mark.slow
def test_games_from_a_notebook_are_uniform_over_piles_and_unknown_hands():
    tested = Counter()
    for seed in range(90):
        game = small_game(seed)
        if 8 <= len(deals := twins.fitting_deals(game)) <= 40:
            notebook = Notebook(game, "basic")
            assert_uniform(lambda seed, notebook=notebook: State.from_notebook(notebook, seed), deals)
            tested.update(piles=bool(game.table.piles), unsized=None in game.table.sizes)
    assert min(tested.values()) > 0


def test_a_game_from_a_notebook_gives_it_back_and_plays_on():
    examples = [cluesat.load(path).game for path in sorted((ROOT / "examples").glob("*.clue"))]
    for seed, game in enumerate([*examples, *map(small_game, range(80))]):
        state, random = State.from_notebook(Notebook(game), seed), Random(seed)
        owner = game.table.players.index(game.me) + 1 if game.me else None
        assert state.notebook(owner).game == state.resample(owner, seed).notebook(owner).game == game
        assert seen_from(state.resample(2, seed), 2) == seen_from(state, 2)
        while not state.over:
            state.apply(some_action(state, random, accusing=0.2))
        for played in (state, state.resample(2, seed)):
            where = true_places(played.history)
            assert_truthful(played)
            for seat in (None, *range(1, len(state.hands) + 1)):
                found = marks(played.notebook(seat))
                assert all((where[card] == place) == (value == "yes") for (card, place), value in found.items())


def test_a_game_from_a_notebook_knows_whose_turn_it_is_and_who_is_out():
    friday = cluesat.load(FRIDAY)
    assert [State.from_notebook(friday.at(event)).to_move for event in (0, 1, 3, 8, 9)] == [1, 2, 4, 1, 2]
    state = State.from_notebook(friday, to_move=3)
    assert (state.to_move, state.out) == (3, (4,))
    state.apply(Action("accuse", ["Plum", "Rope", "Hall"]))
    assert state.to_move == 1
    with pytest.raises(InputError, match="Dan accused wrongly"):
        State.from_notebook(friday, to_move=4)
    won = State.from_notebook(notes("Bob accuses Green, Wrench, Lounge; right"))
    assert (won.over, won.winner, won.envelope) == (True, 2, ("Green", "Wrench", "Lounge"))


def test_what_the_owner_saw_by_accident_stays_theirs():
    state = State.from_notebook(notes("Bob has Green", "Bob asks White, Wrench, Lounge; Cat shows White"))
    dans = state.notebook(4)
    assert (dans["Green", "Bob"].value, dans["White", "Cat"].value, dans.turn) == ("unknown", "unknown", 1)


def test_a_notebook_that_no_deal_fits_gives_no_game():
    clues = "".join(f"{player} has one of Green, White\n" for player in ("Bob", "Cat", "Dan"))
    with pytest.raises(cluesat.Contradiction):
        State.from_notebook(cluesat.loads(HEADER + clues, "basic"))
    with pytest.raises(InputError, match="not a Notebook"):
        State.from_notebook(FRIDAY)


@pytest.mark.parametrize("table", [{}, {"edition": "master-detective"}, {"board": True, "first": "roll"}], ids=str)
def test_a_replay_ends_where_the_game_did(table):
    for seed in range(10):
        game = cluesat.simulate(seed, [Erratic, "basic", Erratic], **table)
        state = replayed(game.history)
        assert (state.over, state.winner, state.turns) == (True, game.winner, game.turns)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda h: replace(h, turns=h.turns[:-1], walks=h.walks[:-1]), "not those of a whole game"),
        (lambda h: replace(h, walks=(h.walks[0]._replace(end="Kitchen"), *h.walks[1:])), "turn 1: Kitchen is 23 steps"),
        (lambda h: replace(h, deal=h.deal._replace(hands=h.deal.hands[::-1])), r"turn \d+: "),
    ],
)
def test_a_record_that_breaks_a_rule_is_refused(damage, cause):
    with pytest.raises(cluesat.InputError, match=cause):
        replayed(damage(cluesat.simulate(1, "basic", board=True).history))
