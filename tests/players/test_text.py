import re
from random import Random

import pytest

import cluesat
from cluesat import PlayerError, State
from cluesat.game.history import GameSeed
from cluesat.players.faults import FaultPolicy
from cluesat.players.loop import Loop
from cluesat.players.standard import Basic
from tests.games import notes


def saying(text):
    class Parrot(cluesat.TextPlayer):
        def reply(self, prompt):
            return text

    return Parrot


class Talker(cluesat.TextPlayer):
    """It says in words what `Basic` would do, so it should lose nothing on the way through text."""

    def start(self, seat):
        self.seat, self.brain, self.prompts = seat, Basic(), []

    def reply(self, prompt):
        self.prompts.append(prompt)
        request = prompt.rpartition("\n\n")[2]
        if "Do you accuse" in request:
            cards = self.brain.accuse(self.seat)
            return f"I accuse {', '.join(cards)}." if cards else "Not yet.\nAnswer: no"
        if "must show" in request:
            return f"I show the {re.search('show one card: (.*?)(,| or )', request)[1]}."
        if "on a board" in request:
            choices = request.rpartition("one of these: ")[2].rstrip(".").split(", ")
            return f"Answer: {self.seat.random.choice(choices[:2])}"
        return f"I have no Rope, so:\n\n**Answer:** {' and '.join(self.brain.ask(self.seat)).upper()}"


def looped(state, first, on_fault="stop"):
    others = len(state.history.table.active) - 1
    labels = ["text", *["basic"] * others]
    return Loop(state, [first, *[Basic] * others], labels, GameSeed(1, 1), FaultPolicy(on_fault))


@pytest.mark.parametrize(
    "rules", [{}, {"board": True}, {"questions": 2, "answering": "yes-or-no"}, {"dummies": ["P2"]}], ids=str
)
def test_a_player_that_speaks_plays_whole_games_without_a_fault(rules):
    game = cluesat.simulate(3, Talker, players=3, **rules)
    assert game.notebook(game.winner).solution == game.envelope


def test_it_is_asked_to_accuse_once_a_turn_and_logs_its_prompts():
    loop = looped(State.new(3, seed=2), Talker)
    events = loop.play().history.seen_by("P1").events
    runner = loop.runners[0]
    turns = sum(isinstance(event, cluesat.Suggestion) and event.by == "P1" for event in events)
    assert sum("Do you accuse" in prompt for prompt in runner.player.prompts) == turns > 3
    assert runner.seat.logged == {"prompts": len(runner.player.prompts)}


def prompts_by_view(hands):
    """Play a deal, and return each prompt of the first seat by its number and by what that seat had seen."""
    state = State.new(["A", "B", "C"], hands=dict(zip("ABC", hands, strict=True)))
    prompts = {}

    class Watched(Talker):
        def reply(self, prompt):
            prompts[state.history.seen_by("A"), len(prompts)] = prompt
            return super().reply(prompt)

    looped(state, Watched).play()
    return prompts


def test_no_prompt_depends_on_a_hidden_card():
    """Two deals that differ by a swap give the same prompts, for as long as the seat has seen the same."""
    compared = 0
    for seed in range(30):
        dealt = State.new(3, seed=seed)
        hands = [list(hand) for hand in dealt.hands]
        random = Random(seed)
        ours = random.choice(hands[1])
        category = dealt.history.table.deck.category
        theirs = random.choice([*hands[2], dealt.envelope[category[ours]]])
        swap = {ours: theirs, theirs: ours}
        seen = [prompts_by_view(hands), prompts_by_view([[swap.get(card, card) for card in hand] for hand in hands])]
        for view in seen[0].keys() & seen[1].keys():
            assert seen[0][view] == seen[1][view]
            compared += bool(view[0].events)
    assert compared > 10


def test_an_invented_card_stops_the_game_with_the_reply_and_the_cause():
    with pytest.raises(PlayerError, match=r'turn \d+\) replied "Plum, Banana, Hall", .* no card "Banana"'):
        looped(State.new(3), saying("Plum, Banana, Hall")).play()


@pytest.mark.parametrize("reply", ["Plum, Rope, Hall", None, "exit()"])
def test_under_random_a_reply_that_is_not_read_is_counted_and_never_accuses(reply):
    loop = looped(State.new(3), saying(reply), "random")
    events = loop.play().history.seen_by("P1").events
    assert loop.runners[0].faults > 3
    assert [event.by for event in events if isinstance(event, cluesat.Accusation)] in (["P2"], ["P3"])


def test_a_card_to_show_must_be_one_of_the_choices():
    seat = cluesat.Seat.of(notes())
    assert saying("I show Bob the rope.")().show(seat, "Bob", ["Plum", "Rope"]) == "Rope"
    assert saying("I show Green the rope.")().show(seat, "Green", ["Plum", "Rope"]) == "Rope"
    for reply in ("Hall", "Plum and Rope"):
        with pytest.raises(PlayerError, match="just one of Plum and Rope"):
            saying(reply)().show(seat, "Bob", ["Plum", "Rope"])


def test_on_the_board_the_room_is_given():
    seat = cluesat.Seat.of(notes(), room="Study")
    assert saying("Prof. Plum, Rope")().ask(seat) == saying("Plum, Rope, Hall")().ask(seat) == ("Plum", "Rope", "Study")
