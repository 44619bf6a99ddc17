import pytest

import cluesat
from cluesat import Deck, InputError
from cluesat.notation.replies import accusation_in, cards_in, choice_in, verdict_in
from tests.games import notes

TABLE = notes().table
TRIO = ("Mustard", "Lead Pipe", "Hall")

VERDICTS = {
    "yes": [
        "yes",
        "YES!",
        "**Yes.**",
        "Answer: yes",
        "Yes, Bob holds it, as no other player can.",
        "No other player can hold it. So the answer is yes.",
        "There is no doubt. Dan says no.\n\n**Final answer:** Yes",
        "It is not unknown: yes",
        "It is not unknown. Yes.",
        "If the answer is no, then Cat has six cards. Therefore, yes.",
        "Answer: yes\nExplanation: Could Cat have it? No.",
        "The answer is no. Wait, actually, yes.",
        "Answer: no\nHmm, let me check.\nAnswer: yes",
        "<think>The answer is no.</think>Yes",
        "At first it cannot be determined, but event 4 settles it, so yes.",
        "### Final Answer\n\nYes",
        "$\\boxed{\\text{yes}}$",
        '{"reasoning": "no one else can", "answer": "yes"}',
        "<answer>yes</answer>",
        "Yes. It is unknown who holds the Rope.",
        "I must answer yes, no or unknown. Bob showed it. Answer: 'yes'",
        "The answer is yes, not no.",
        "I considered yes and no. My final answer is yes",
    ],
    "no": [
        "No",
        "no.",
        "Answer: No Bob does not",
        "No, Bob cannot hold it.",
        "Dan says yes, so he has it. The answer is **no**.",
        "Yes, I see. Cat holds it. So: no",
        "Answer:\n\nno",
        "\x1b[32mAnswer: No\x1b[0m",
        "<b>Answer:</b>&nbsp;no<br/>",
        "It looks unknown at first.\nAnswer - no",
        "Answer: no, because it is not unknown",
        "Final answer: NO (he passed)",
    ],
    "unknown": [
        "Unknown",
        "It cannot be determined.",
        "Answer: cannot be determined",
        "There is no way to tell.",
        "No card was shown, and so this can't be determined from the events.",
        "There is not enough information to say whether Bob has it.",
        "I don't know",
        "No, it cannot be determined.",
        "Yes is possible and no is possible. Answer: unknown",
        "We cannot say yes or no. The answer is unknown.",
    ],
    None: [
        "",
        "Bob has no reason to ask.",
        "No player has shown it",
        "not unknown",
        "The answer is not unknown.",
        "The answer is not yes.",
        "yes or no",
        "Yes, no or unknown",
        "Answer: yes/no",
        "Answer: yes or no",
        "Answer: banana",
        "Answer: no one showed it",
        'End with "Answer: yes", "Answer: no" or "Answer: unknown".',
        "Does Cat hold it? No. Then we look at Dan, and",
        "In event 3, Dan says no.",
        "<think>Answer: yes. But wait",
        "__import__('os').system('yes')",
    ],
}


@pytest.mark.parametrize(("verdict", "reply"), [(one, reply) for one, some in VERDICTS.items() for reply in some])
def test_the_final_verdict_is_read(verdict, reply):
    assert verdict_in(reply) == verdict


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: no<|im_end|>",
        "Answer: no<｜end▁of▁sentence｜>",
        "**Answer: No** ❌",
        r"\boxed{\mathrm{no}}",
        "Answer → No",
        "[THINK]Answer: yes[/THINK]no",
    ],
)
def test_chat_tokens_and_ornaments_do_not_hide_a_verdict(reply):
    assert verdict_in(reply) == "no"


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Answer: No\n\nExplanation: The answer is yes only if Bob lacks Rope.", "no"),
        ("Answer: no\n\nThe answer would be yes if Cat had passed.", "no"),
        ("The answer is yes if that is so in every deal. Bob passed, so no.", "no"),
        ("The answer is yes if that is so in every deal, no if it is so in none, and unknown otherwise.", None),
        ("It is unknown which card Dan showed. Bob passed on Rope. Therefore Bob does not hold Rope.", None),
        ("Since we don't know which card Dan showed, we must reason by cases. Case 1: Bob has", None),
        ("Answer: No.\n\nWait, let me check turn 4. Dan passed. Yes, that is right.", "no"),
        ("Answer: no\nActually, let me verify: did Bob pass? Yes.", None),
        ("No, there is not enough information to say.", "unknown"),
    ],
)
def test_a_step_of_the_reasoning_is_not_taken_for_the_verdict(reply, verdict):
    assert verdict_in(reply) == verdict


@pytest.mark.parametrize(
    "reply",
    [
        "mustard, lead pipe, hall",
        "Plum and the Rope are mine.\n\n**Answer:** Col. Mustard, _Lead Pipe_, `Hall`",
        "Bob has no Knife. I suggest Colonel Mustard with the lead piping in the Hall.",
        "Answer:\n- Mustard\n- Lead Pipe\n- Hall\n\nThat avoids the Rope.",
        "Suspect: Mustard\nWeapon: Lead Pipe\nRoom: Hall",
        "Answer: Mustard, Lead Pipe and Hall, because Plum is out",
        '{"answer": ["Mustard", "Lead Pipe", "Hall"]}',
        "Was it Mustard with the Lead Pipe in the Hall?",
    ],
)
def test_the_final_cards_are_read(reply):
    assert cards_in(reply, TABLE) == TRIO


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("Answer: Mustard, Banana, Hall", 'no card "Banana"'),
        ("Plum, Rope, Hall would do. Answer: Mustard, Rope, Great Hall", 'no card "Great"'),
        ("Mustard, Rope, Hall, Garage", 'no card "Garage"'),
        ("Mustard or Plum, Rope, Hall", "a choice"),
        ("I will not ask Mustard, Rope, Hall", "would not choose"),
        ("Let me think", "names no card"),
    ],
)
def test_an_invented_card_or_a_choice_is_refused(reply, cause):
    with pytest.raises(InputError, match=cause):
        cards_in(reply, TABLE)


def test_names_with_punctuation_are_read():
    deck = Deck(["Dr. No", "C++"], ["a_b", "Salt, Pepper"], ["Straße", "厨房"])
    table = cluesat.Notebook.new(["Ann", "Bob"], edition=deck).table
    assert cards_in("Answer: **dr. no**, Salt, Pepper, 厨房", table) == ("Dr. No", "Salt, Pepper", "厨房")
    assert cards_in("C++, A_B, STRASSE", table) == ("C++", "a_b", "Straße")


@pytest.mark.parametrize(
    "reply",
    [
        "Answer: accuse Mustard, Lead Pipe, Hall",
        "No other card is left. I accuse Col. Mustard with the Lead Pipe in the Hall!",
        "**Answer:** Yes, I accuse Mustard, Lead Pipe and Hall.",
        "Yes: Mustard, Lead Pipe, Hall",
        "No one can hold them, so I accuse Mustard, Lead Pipe, Hall.",
    ],
)
def test_a_plain_accusation_is_taken(reply):
    assert accusation_in(reply, TABLE) == TRIO


@pytest.mark.parametrize(
    "reply",
    [
        "no",
        "Answer: No.",
        "Not yet, though I suspect Mustard, Lead Pipe, Hall.",
        "I will not accuse Mustard, Lead Pipe, Hall.",
        "I accuse Mustard, Lead Pipe, Hall. Hmm.\nAnswer: no",
        "No. It might be Mustard, Lead Pipe, Hall.",
        "I don't want to accuse yet.",
        "I pass",
    ],
)
def test_a_refusal_to_accuse_is_taken(reply):
    assert accusation_in(reply, TABLE) is None


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "Mustard, Lead Pipe, Hall",
        "Answer: Mustard, Lead Pipe, Hall",
        "I would accuse Mustard, Lead Pipe, Hall",
        "Should I accuse Mustard, Lead Pipe, Hall?",
        "Accuse Mustard, Lead Pipe, Hall?",
        "I accuse Mustard, Lead Pipe, Hall if Bob passes.",
        "I accuse Mustard, Lead Pipe, Hall next turn.",
        "I accuse Mustard, Lead Pipe, Hall as soon as I am sure.",
        "I accuse Mustard, Lead Pipe, Hall (just kidding).",
        "Answer: accuse Mustard, Lead Pipe, Hall. Wait, that is too risky.",
        "Answer: accuse Mustard, Lead Pipe, Hall\nI take that back.",
        "If I were sure, I would write Answer: accuse Mustard, Lead Pipe, Hall",
        "Answer: accuse Mustard or Plum, Lead Pipe, Hall",
        "Do not write Answer: accuse Mustard, Lead Pipe, Hall",
        "Bob may accuse Mustard, Lead Pipe, Hall",
        "No. I accuse Mustard, Lead Pipe, Hall",
    ],
)
def test_a_doubtful_reply_is_never_an_accusation(reply):
    with pytest.raises(InputError):
        accusation_in(reply, TABLE)


def test_one_choice_is_read():
    assert choice_in("I could stay, or roll.\nAnswer: take the **Passage**", ["roll", "passage", "stay"]) == "passage"
    assert choice_in("H1 is far. I move to h12.", ["Hall", "H1", "H12"]) == "H12"
    for reply in ("roll or stay", "I do not roll", "jump"):
        with pytest.raises(InputError):
            choice_in(reply, ["roll", "stay"])


@pytest.mark.parametrize("piece", [" ", "no ", "answer is ", "if answer is ", "Plum,\n", "<", "a", "so, ", ":\n"])
def test_a_flood_is_read_to_its_end(piece):
    flood = piece * 20_000
    assert verdict_in(f"{flood}.\nAnswer: yes") == "yes"
    assert cards_in(f"{flood}.\nAnswer: Mustard, Lead Pipe, Hall", TABLE) == TRIO
