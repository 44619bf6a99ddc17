# A question names any two different cards.
questions: 2
