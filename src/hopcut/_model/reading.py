"""New data as a trained model reads it."""

from collections.abc import Iterator
from dataclasses import replace

from hopcut._chem.molecules import Key
from hopcut._data.extra_inputs import decimal_marks, with_extra_inputs
from hopcut._data.samples import Samples
from hopcut._data.sources import Source, find_smiles_column, open_pages
from hopcut._errors import HopcutError
from hopcut._io.graph_set import GraphSet
from hopcut._io.pages import Pages
from hopcut._io.table import Table
from hopcut._model.conform import conform
from hopcut._model.description import Description

PAGE_ROWS = 1000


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

    @property
    def pages(self) -> int:
        return -(-self.rows // PAGE_ROWS)

    def whole(self, progress: bool = False, keys: tuple[Key, ...] = ()) -> Samples:
        model, opened = self._description, self._opened
        if isinstance(opened, GraphSet):
            return _fitted(Samples.of_graphs(opened, model.node_level), model)
        table = opened.whole()
        column = find_smiles_column(table, self._smiles_column, model.smiles_column)
        return read_molecules(model, table, column, progress, keys)

    def tables(self) -> Iterator[tuple[Table, str]]:
        """At least one page of molecules, with their column. It can be sent to another process."""
        assert isinstance(self._opened, Pages)
        column, inputs = self._smiles_column, self._description.extra_inputs
        marks = decimal_marks(self._opened.of_size(PAGE_ROWS), inputs) if inputs else {}
        for number, page in enumerate(self._opened.of_size(PAGE_ROWS)):
            column = find_smiles_column(page, column, self._description.smiles_column)
            places = [page.where(row) for row in range(len(page))]
            yield (
                replace(
                    page, name_row=places.__getitem__, decimal_marks=marks, is_sequel=bool(number)
                ),
                column,
            )


def read_molecules(
    model: Description,
    table: Table,
    column: str,
    progress: bool = False,
    keys: tuple[Key, ...] = (),
) -> Samples:
    return _fitted(Samples.of_molecules(table, column, model.molecules, progress, keys), model)


def _fitted(samples: Samples, model: Description) -> Samples:
    return conform(with_extra_inputs(samples, model.extra_inputs), model)
