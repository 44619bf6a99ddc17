"""This script compares the time of a turn on the board with that of one without it.

It then counts the unfinished games and wrong accusations in a thousand games at each table size.

Run: python -m benchmarks.game.board
"""

import cluesat


def seconds_a_turn(board):
    results = cluesat.bench("perfect", games=200, board=board, jobs=1)
    return 1 / (results.games_a_second["perfect"] * results.rows[0].mean_turns)


if __name__ == "__main__":
    plain, walking = map(min, zip(*[(seconds_a_turn(False), seconds_a_turn(True)) for _ in range(3)], strict=True))
    print(f"a perfect turn: {plain * 1e6:.0f} µs, on the board {walking * 1e6:.0f} µs, ratio {walking / plain:.2f}")
    for players in range(3, 7):
        for row in cluesat.bench("basic,perfect,most-crosses", players=players, games=1000, board=True).rows:
            print(f"{players} {row.player}: {row.unfinished} unfinished, {row.wrong_accusations} wrong accusations")
