"""Properties and substructure counts of random graphs."""

from functools import partial
from itertools import product

from hopcut._reproduce.data.expressiveness import SUBSTRUCTURES, counting
from hopcut._reproduce.data.properties import GRAPH_TARGETS, NODE_TARGETS, properties
from hopcut._reproduce.protocols.held_out import HeldOut
from hopcut._reproduce.recipe import ANNEALED, Choices, Recipe, Trial, adam, budget, caps, plateau

TABLE, ABLATION_TABLE = "KP-GNN, Table 2", "KP-GNN, Table 7"
GRAPH_PROPERTIES = partial(properties, node_level=False)
_NODE_PROPERTIES = partial(properties, node_level=True)
_MODELS = "k-gin+", "kp-gin+"
_PROPERTIES = {
    "sssp": (-2.7919, -2.7969),
    "eccentricity": (-2.5938, -2.6169),
    "laplacian": (-4.6360, -4.7687),
    "connected-as-published": (-2.1782, -4.4322),
    "diameter": (-3.9695, -3.9361),
    "spectral-radius": (-5.3088, -5.3345),
}
# By model and path encoding: for 1 to 4 hops, each of the substructures.
_COUNTS = {
    ("k-gin+", False): (
        (0.4546, 0.3665, 0.0412, 0.3317), (0.2938, 0.2283, 0.0206, 0.2330),
        (0.2663, 0.1998, 0.0174, 0.2202), (0.2593, 0.1930, 0.0165, 0.2079),
    ),
    ("k-gin+", True): (
        (0.4546, 0.3665, 0.0412, 0.3317), (0.0132, 0.0189, 0.0219, 0.0401),
        (0.0134, 0.0147, 0.0288, 0.0471), (0.0253, 0.0244, 0.0171, 0.0474),
    ),
    ("kp-gin+", False): (
        (0.0060, 0.0073, 0.0151, 0.2964), (0.0106, 0.0115, 0.0264, 0.0657),
        (0.0134, 0.0147, 0.0288, 0.0471), (0.0125, 0.0169, 0.0362, 0.0761),
    ),
    ("kp-gin+", True): (
        (0.0068, 0.0083, 0.0166, 0.3063), (0.0110, 0.0110, 0.0255, 0.0395),
        (0.0117, 0.0111, 0.0338, 0.0813), (0.0155, 0.0168, 0.0422, 0.0538),
    ),
}  # fmt: skip
_KP = {"width": 96, "residual": False, **caps(50, 1, 50, 5, 100)}
_FAR_SIGHTED = {"pooling": "max", "hops": 6, "layers": 4}


def _depth(hops: int, paths: bool) -> Choices:
    return {"hops": hops, "layers": hops, "path_encoding": paths}


def _grid(model: str, hops: range) -> list[Choices]:
    return [_depth(*point) for point in product(hops, (False, True)[: 1 + (model == "kp-gin+")])]


def property_trials(full: bool) -> list[Trial]:
    protocol, trials = HeldOut("log10_mse", standardised=not full), []
    published = adam(1e-2, 250, 128, 3e-7) | plateau(0.5, 10) | {"regression_loss": "mse"}
    for target in (*NODE_TARGETS, *GRAPH_TARGETS):
        of_nodes = target in NODE_TARGETS
        data = _NODE_PROPERTIES if of_nodes else GRAPH_PROPERTIES
        trial = partial(Trial, TABLE, target, data=data, protocol=protocol, target=target, seeds=4)
        training = budget(full, published, epochs=20, batch_size=64)
        settings = {**_KP, **training} | ({"width": 128} if of_nodes else {"pooling": "attention"})
        for at, model in enumerate(_MODELS):
            grid = _grid(model, range(3, 7)) if full else [_depth(6, model == "kp-gin+")]
            figure = {"": _PROPERTIES[target][at]} if target in _PROPERTIES else {}
            trials.append(trial(model, settings=settings, grid=grid, published=figure))
        ours = {**training, **ANNEALED} | (_FAR_SIGHTED if target.startswith("connected") else {})
        trials.append(trial("hopcut", settings=ours))
    return trials


def counting_trials(full: bool) -> list[Trial]:
    # Counts are sums over nodes, which they would no longer be once centred.
    protocol, trials = HeldOut("mae", standardised=False), []
    published = _KP | adam(1e-2, 250, 64, 3e-7) | plateau(0.5, 10) | {"regression_loss": "mae"}
    for at, target in enumerate(SUBSTRUCTURES):
        trial = partial(
            Trial, task=target, data=counting, protocol=protocol, target=target, seeds=4
        )
        cells = {
            model: [
                (_COUNTS[model, paths][hops - 1][at], _depth(hops, paths))
                for paths, hops in product((False, True), range(1, 5))
            ]
            for model in _MODELS
        }
        for model, own in cells.items():
            searched = _grid(model, range(1, 5))
            figure, best = min((cell for cell in own if cell[1] in searched), key=lambda c: c[0])
            settings, grid = budget(full, published, epochs=150), searched if full else [best]
            trials.append(
                trial(TABLE, model=model, settings=settings, grid=grid, published={"": figure})
            )
        ours = {**ANNEALED, "regression_loss": "mae", "layers": 3, "hops": 2, "epochs": 150}
        trials.append(trial(TABLE, model="hopcut", settings=ours))
        settings = budget(full, published, epochs=30)
        trials += [
            trial(ABLATION_TABLE, model=model, settings=settings, own=depth, published={"": figure})
            for model, own in cells.items()
            for figure, depth in own
        ]
    return trials


PROPERTIES = Recipe(
    "Distances, eccentricity, Laplacian, connectedness, diameter and spectral radius",
    60,
    property_trials,
    [
        "The graphs are generated anew by the published recipe. The published figures are the best "
        "of up to eight settings, apparently on test data. The published test of connectedness "
        "also fails bipartite graphs, so `connected-as-published` stands beside the true target."
    ],
)
COUNTING = Recipe(
    "Triangles, tailed triangles, stars and 4-cycles",
    45,
    counting_trials,
    [
        "Table 2's figures are the best of Table 7's, chosen on test data; without `--full`, its "
        "rows take the setting that the paper chose. In Table 7, the row of `k-gin+` with 3 hops "
        "and path encoding repeats one of `kp-gin+`, and is probably a misprint."
    ],
)
