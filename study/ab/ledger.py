"""Counts what a whole study has spent on its model, in one file that all its runs share."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import filelock
from pydantic import BaseModel

from common.errors import BadInput, GbrigError
from common.files import write_atomically
from common.versions import check_version
from study.llm.spending import Account, LimitReached, Limits, Usage

LEDGER_FILE, LEDGER_VERSION = "spending.json", 1


class _StoredAccount(Account):
    """The contents of spending.json."""

    version: int = LEDGER_VERSION


class Ledger(BaseModel):
    """A spending account in a locked file, which several processes can share. It also counts interrupted runs."""

    file: Path
    limits: Limits

    @property
    def account(self) -> Account:
        stored = self.file.read_bytes() if self.file.exists() else "{}"
        check_version(stored, LEDGER_VERSION, self.file)
        try:
            return _StoredAccount.model_validate_json(stored)
        except ValueError:
            raise BadInput(f"{self.file} is damaged. Delete it, and the study's spending counts from zero.") from None

    @property
    def left(self) -> Limits:
        """What remains of the limits."""
        account, tokens, usd = self.account, self.limits.tokens, self.limits.usd
        used = account.spent + account.unconfirmed
        return Limits(tokens=tokens and max(tokens - used.tokens, 0), usd=usd and max(usd - (used.usd or 0), 0))

    def reserve(self, worst: Usage) -> None:
        try:
            with self._changing() as account:
                account.reserve(worst, self.limits)
        except LimitReached as reached:  # not the run's own limit, so it must not count against an arm
            flag = "--max-usd" if reached.limit == "out_of_money" else "--max-tokens"
            raise GbrigError(f"The study has reached its limit of {self.limits}. Raise it with {flag}.") from None

    def settle(self, worst: Usage, billed: Usage) -> None:
        with self._changing() as account:
            account.settle(worst, billed)

    @contextmanager
    def _changing(self) -> Iterator[Account]:
        """Lock the file, yield the account to be changed, and write it back."""
        try:
            with filelock.FileLock(self.file.with_name(f".{self.file.name}.lock")):
                yield (account := self.account)
                write_atomically(self.file, account.model_dump_json(indent=1).encode())
        except OSError as error:
            raise GbrigError(f"{self.file} cannot be written ({error.strerror}). Check the free space.") from None
