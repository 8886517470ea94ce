"""Finding relabelled copies, so that they are not reported as collisions."""

import numpy as np

from hopcut._graphs.colours import Colours, blend, of_multisets
from hopcut._graphs.graphs import Graphs
from hopcut._refine.refine import Refiner
from hopcut._settings.network import NetworkSettings
from hopcut._structure.structured import StructuredGraphs

MAX_STEPS = 64


def identities(graphs: Graphs, colours: Colours) -> Colours:
    """A colour for each graph that it shares only with isomorphic ones.

    From the nodes' invariant ``colours``, one node of a tied class is singled out and the colours
    are refined, until all differ. There is no backtracking, so copies of a graph whose ties are not
    symmetries can go unrecognised.
    """
    refiner = Refiner(StructuredGraphs.of(graphs, NetworkSettings.choose(model="gin")))
    owner, nodes = graphs.graph_of_node, np.arange(graphs.node_count)
    for step in range(MAX_STEPS + 1):
        colours = refiner.run(colours)
        order = np.lexsort((colours, owner))
        tied = order[:-1][(np.diff(colours[order]) == 0) & (np.diff(owner[order]) == 0)]
        if not len(tied):
            break
        # In the last step all ties go by number, which still matches copies written alike.
        first = tied if step == MAX_STEPS else tied[np.unique(owner[tied], return_index=True)[1]]
        ranks = nodes - graphs.node_starts[owner] if step == MAX_STEPS else np.zeros_like(nodes)
        colours[first] = blend(colours[first], ranks[first])
    return of_multisets(refiner.run(colours, rounds=1), graphs.node_starts)
