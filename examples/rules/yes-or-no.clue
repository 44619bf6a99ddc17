# Everyone says whether they hold one of the cards, and nobody sees a card.
answering: yes-or-no
