"""New data as a trained model reads it."""

from collections.abc import Iterator
from dataclasses import replace

from hopcut._data.extra_inputs import with_extra_inputs
from hopcut._data.progress import progress_bar
from hopcut._data.samples import Key, Samples
from hopcut._data.sources import Source, find_smiles_column, open_pages
from hopcut._errors import HopcutError
from hopcut._io.graph_set import GraphSet
from hopcut._io.pages import Pages
from hopcut._model.description import Description
from hopcut._model.fitting import fit_to_model

PAGE_ROWS = 2000


class Reading:
    def __init__(
        self, description: Description, data: Source, smiles_column: str | None, sheet: str | None
    ) -> None:
        self._description, self._smiles_column = description, smiles_column
        self._opened = opened = open_pages(data, smiles_column, sheet)
        if isinstance(opened, GraphSet) and description.smiles_column:
            raise HopcutError(f"the model is for molecules, but {opened.source} holds graphs")
        if isinstance(opened, Pages) and not description.smiles_column:
            source = next(opened.of_size(1)).source
            raise HopcutError(f"the model is for graphs, but {source} holds a table or SMILES")

    @property
    def rows(self) -> int:
        return self._opened.rows if isinstance(self._opened, Pages) else len(self._opened.graphs)

    def whole(self, progress: bool = False, keys: tuple[Key, ...] = ()) -> Samples:
        return next(self._samples(self.rows or 1, progress, keys))

    def pages(self, progress: bool) -> Iterator[Samples]:
        """At least one. Graphs come all at once."""
        with progress_bar(range(0), "predicting", "row", progress, total=self.rows) as bar:
            for samples in self._samples(PAGE_ROWS, False, ()):
                yield samples
                bar.update(min(len(samples.table), self.rows))

    def _samples(self, size: int, progress: bool, keys: tuple[Key, ...]) -> Iterator[Samples]:
        model, opened, column = self._description, self._opened, self._smiles_column
        if isinstance(opened, GraphSet):
            samples = Samples.of_graphs(opened, model.node_level)
            yield fit_to_model(with_extra_inputs(samples, model.extra_inputs), model)
            return
        for number, page in enumerate(opened.of_size(size)):
            table = replace(page, is_sequel=bool(number))
            column = find_smiles_column(table, column, model.smiles_column)
            samples = Samples.of_molecules(table, column, model.molecules, progress, keys)
            yield fit_to_model(with_extra_inputs(samples, model.extra_inputs), model)
