"""The arguments and options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Data = Annotated[
    Path,
    Argument(metavar="DATA", help="Molecules (a table or SDF) or graphs; - for standard input."),
]
ModelFolder = Annotated[Path, Argument(metavar="MODEL", help="A folder that train wrote.")]
SmilesColumn = Annotated[
    str | None, Option(metavar="COLUMN", help="Found by its name or content if not given.")
]
Sheet = Annotated[
    str | None, Option(metavar="NAME", help="Of a workbook with molecules on several sheets.")
]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a model that is in the folder.")]
Threads = Annotated[int | None, Option(metavar="N", help="CPU threads; one per core if not given.")]
Device = Annotated[str, Option(metavar="NAME", help="A PyTorch device, such as cpu or cuda.")]
Json = Annotated[bool, Option("--json", help="Print the results as JSON.")]
Assignments = Annotated[
    list[str] | None,
    Option("--set", metavar="KEY=VALUE", help="A setting, such as hops=3. Repeatable."),
]
Targets = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="What to predict. Repeat it for several.")
]
Tasks = Annotated[
    list[str] | None,
    Option(
        metavar="KIND",
        help="regression, binary or multiclass, for all targets or once for each. "
        "Inferred if not given.",
    ),
]
