"""A test part that comes as a file of its own."""

from dataclasses import dataclass
from typing import Self

from hopcut._chem.identity import identity
from hopcut._data.samples import Samples
from hopcut._data.sources import Source
from hopcut._data.study import digest
from hopcut._errors import HopcutError
from hopcut._model.description import Description
from hopcut._model.reading import Reading
from hopcut._model.scoring import labels_to_score
from hopcut._training.labels import Labels


@dataclass(frozen=True)
class TestFile:
    samples: Samples
    labels: Labels

    @classmethod
    def read(cls, data: Source, sheet: str | None, model: Description, progress: bool) -> Self:
        try:
            samples = Reading(model, data, None, sheet).whole(progress, (identity,))
        except HopcutError as error:
            # Those two options are for the training file.
            rename = f"call the right one {model.smiles_column!r}"
            message = str(error).replace("name one with --smiles-column", rename)
            raise HopcutError(message.replace("--sheet", "--test-sheet")) from None
        return cls(samples, labels_to_score(samples, model.targets))

    def noted_in(self, model: Description) -> Description:
        both = f"{model.data_digest} {digest(self.samples, self.labels)}"
        return model.model_copy(update={"data_digest": both})
