"""The step before the companion, for a file that no deal fits."""

from dataclasses import replace

from cluesat.apps.companion.offers import Offer, conflict_of, listed_offers, offers_for
from cluesat.apps.companion.record import Record
from cluesat.apps.replies import Prompt, Remark, Reply
from cluesat.deduction.explain.contradiction import check_fits
from cluesat.errors import Contradiction
from cluesat.notation.storage import Journal


class Mending:
    """The file is saved only once some deal fits it."""

    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self._offers: dict[str, Offer] = {}

    def opening(self) -> Reply:
        return self._trying(Record.read(self._journal, self._journal.text or ""))

    def take(self, line: str) -> Reply:
        offer = self._offers.get(line.strip())
        return self._trying(offer.record, Remark(f"{offer.text}.")) if offer else Reply(())

    def _trying(self, record: Record, *parts: object) -> Reply:
        try:
            check_fits(replace(record.game, origins=()))
        except Contradiction as error:
            self._offers = offers_for(record, error)
            if not self._offers:
                return Reply(parts)
            told = Remark(conflict_of(error).message)
            offers = listed_offers(self._offers, "Anything else leaves the file as it is.")
            return Reply((*parts, told, offers), Prompt("Which: ", keys=tuple(self._offers)))
        self._journal.save(record.text)
        return Reply(parts)
