"""A small language model from Hugging Face sits an exam, and then plays two games against `basic`.

It needs `pip install torch "transformers>=5.27"`, and downloads 270 MB the first time.
To test another model, replace `Model.ask`.

Run: python examples/language_model.py
"""

import argparse
import json
from functools import cache
from itertools import takewhile
from pathlib import Path
from typing import Any

import cluesat

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


class Model:
    """A chat model that always takes its likeliest token, and does not read again the start that two prompts share."""

    def __init__(self) -> None:
        import transformers

        self.tokenizer = transformers.AutoTokenizer.from_pretrained(MODEL)
        self.network = transformers.AutoModelForCausalLM.from_pretrained(MODEL, dtype="float32")
        self.memory = transformers.DynamicCache()
        self.last_prompt: list[int] = []
        self.longest_prompt = 0

    def ask(self, prompt: str, new_tokens: int) -> str:
        """Return the reply, which is begun for it with "Answer:", since a few tokens leave no room to reason."""
        chat = [{"role": "user", "content": prompt}]
        text = self.tokenizer.apply_chat_template(chat, add_generation_prompt=True, tokenize=False) + "Answer:"
        inputs: Any = self.tokenizer(text, return_tensors="pt")
        tokens = inputs.input_ids[0].tolist()
        if len(tokens) + new_tokens > self.network.config.max_position_embeddings:
            raise ValueError(f"a prompt of {len(tokens)} tokens does not fit the model's context")
        shared = takewhile(lambda pair: pair[0] == pair[1], zip(tokens[:-1], self.last_prompt, strict=False))
        if surplus := self.memory.get_seq_length() - len(list(shared)):
            self.memory.crop(-surplus)
        self.last_prompt = tokens
        self.longest_prompt = max(self.longest_prompt, len(tokens))
        output = self.network.generate(**inputs, cache=self.memory, max_new_tokens=new_tokens, do_sample=False)
        return "Answer:" + str(self.tokenizer.decode(output[0, len(tokens) :], skip_special_tokens=True))


model = cache(Model)


class SmallModel(cluesat.TextPlayer):
    def reply(self, prompt: str) -> str:
        return model().ask(prompt, new_tokens=12)


def sit_exam(count: int, folder: Path) -> None:
    exam = cluesat.exam(count, seed=1)
    in_order = sorted(exam, key=lambda one: one.question)  # Neighbours then share the most.
    replies = [{"id": one.id, "reply": model().ask(one.question, new_tokens=4)} for one in in_order]
    folder.mkdir(parents=True, exist_ok=True)
    exam.save(folder / "exam.jsonl")
    (folder / "answers.jsonl").write_text("".join(f"{json.dumps(reply)}\n" for reply in replies))
    grade = cluesat.grade(exam, replies)
    for row in (*grade.rows, grade.total):
        print(f"{row.level}: {row.right} of {row.questions}, {row.ci[0]:.0%} to {row.ci[1]:.0%}")
    print(f"Overclaimed: {grade.overclaimed}. Unreadable: {grade.unreadable}.")
    print('Always "{}" scores {:.0%}.'.format(*grade.best_constant))


def play(games: int) -> None:
    results = cluesat.bench(SmallModel, against="basic", players=2, games=games, on_fault="random", jobs=1)
    for game in results.games:
        outcome = "won" if game["won"] else "lost"
        print(f"Game {game['game']}: {outcome}, with {game['faults']} faults in {game['prompts']} prompts.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Give a small language model an exam and some games.")
    parser.add_argument("--count", type=int, default=100, help="how many questions")
    parser.add_argument("--games", type=int, default=2, help="how many games")
    parser.add_argument("--out", type=Path, default=Path("small-model"), help="where to keep the exam and the replies")
    options = parser.parse_args()
    if options.count:
        sit_exam(options.count, options.out)
    if options.games:
        play(options.games)
    print(f"The longest prompt had {model().longest_prompt:,} tokens.")
