"""A model folder while its model is being trained."""

import logging
from collections.abc import Sequence
from pathlib import Path

import pandas as pd
import torch
from pydantic import ValidationError

from hopcut._errors import HopcutError
from hopcut._io.atomic import check_writable, write_atomically
from hopcut._io.output import as_text
from hopcut._model.description import Description
from hopcut._model.folder import CHECKPOINT, HISTORY, MODEL, Contents, check_free
from hopcut._training.checkpoint import Checkpoint, Progress

log = logging.getLogger("hopcut")

_REMEDY = "choose another folder, replace it with --overwrite, or go on with --resume"


def history_table(networks: Sequence[Progress], description: Description) -> pd.DataFrame:
    """Members and folds count from 1. The model that is kept belongs to no fold."""
    members, folds = description.training.ensemble, description.folds
    table = pd.DataFrame([epoch for network in networks for epoch in network.history])
    number = pd.Series([at for at, network in enumerate(networks) for _ in network.history])
    if members > 1:
        table["member"] = number % members + 1
    if folds:
        table["fold"] = (number // members + 1).astype("Int64").where(number < folds * members)
    return table


class RunFolder:
    """A model that is already there stays whole until the new one is finished."""

    def __init__(self, path: Path, resume: bool, overwrite: bool) -> None:
        self.path, self._resume, self._overwrite = path, resume, overwrite
        resumable = resume and any((path / name).is_file() for name in (CHECKPOINT, MODEL))
        check_free(path, overwrite or resumable, _REMEDY)
        check_writable(path)

    def check_room(self, description: Description, table_bytes: int) -> None:
        """A checkpoint has each finished network, and four copies of the one in training. It is
        written beside the last one, and the model beside it.
        """
        with torch.random.fork_rng([]):
            network_bytes = 4 * description.new_network().parameter_count
        networks = description.training.ensemble * (description.folds + 1)
        check_writable(self.path, 2 * (networks + 3) * network_bytes + table_bytes)

    def earlier_work(self, description: Description) -> Checkpoint | Contents | None:
        """What ``--resume`` finds of this same run: a checkpoint, the model, or nothing."""
        if self._resume and (self.path / CHECKPOINT).is_file():
            checkpoint, run = Checkpoint.load(self.path / CHECKPOINT)
            try:
                earlier = Description.model_validate_json(run)
            except ValidationError:
                raise HopcutError(f"{self.path / CHECKPOINT} is damaged; use --overwrite") from None
            if self._is_same(description, earlier):
                begun = checkpoint.networks
                epoch = len(begun[-1].history)
                log.info("resuming after epoch %d of network %d", epoch, len(begun))
                return checkpoint
        elif self._resume and (self.path / MODEL).is_file():
            contents = Contents.read(self.path)
            if self._is_same(description, contents.description):
                log.info("the run in %s is already finished", self.path)
                return contents
        return None

    def record(self, checkpoint: Checkpoint, description: Description) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        checkpoint.save(self.path / CHECKPOINT, description.model_dump_json())
        if not (self.path / MODEL).exists():
            history = history_table(checkpoint.networks, description)
            write_atomically(self.path / HISTORY, as_text(history))

    def _is_same(self, description: Description, earlier: Description) -> bool:
        """Another run is an error, unless it may be overwritten."""
        if (differences := description.differences(earlier)) and not self._overwrite:
            raise HopcutError(
                f"{self.path} holds another run, in which {' and '.join(differences)}; "
                "repeat its command, or start again with --overwrite"
            )
        return not differences
