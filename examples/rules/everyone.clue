# Every player who holds one of the cards shows one to the asker.
answering: everyone
