"""A bot that speaks the protocol of the Speed Clue contest. It checks what it is told, and accuses only on proof."""

import random
import socket
import sys

CATEGORIES = [cards.split() for cards in ("Gr Mu Pe Pl Sc Wh", "Ca Kn Pi Re Ro Wr", "Ba Bi Co Di Ha Ki Li Lo St")]

name, port = sys.argv[1:]
referee = socket.create_connection(("127.0.0.1", int(port)))
referee.sendall(f"{name} alive\0".encode())
while message := referee.recv(512).decode():
    kind, *words = message.split()
    reply = "OK\r\n"
    if kind == "reset":
        players, seat, *hand = words
        assert len(hand) == 18 // int(players) + (int(seat) < 18 % int(players))
        left = [[card for card in cards if card not in hand] for cards in CATEGORIES]
        pick = random.Random(message).choice
    elif kind in ("suggestion", "disprove", "accusation"):
        assert all(card in cards for card, cards in zip(words[1:4], CATEGORIES, strict=True))
    if kind == "suggest":
        reply = "suggest " + " ".join(pick(cards) for cards in left)
    elif kind == "disprove":
        first, _, *_ = [card for card in words[1:] if card in hand]
        reply = f"Show {first.upper()}"
    elif kind == "suggestion":
        asker, *asked, shower = words[:5]
        assert len(words) == 5 + (shower != "-" and seat in (asker, shower))
        if asker == seat:
            left = (
                [[card] for card in asked] if shower == "-" else [[c for c in cards if c != words[5]] for cards in left]
            )
    elif kind == "accuse":
        reply = "accuse " + " ".join(cards[0] for cards in left) if all(len(cards) == 1 for cards in left) else "-"
    elif kind == "done":
        reply = "dead"
    referee.sendall(reply.encode())
