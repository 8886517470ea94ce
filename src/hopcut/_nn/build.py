"""From settings to a network."""

from hopcut._graphs.vocabulary import Vocabulary
from hopcut._nn.hopcut_network import HopcutNetwork
from hopcut._nn.kp_network import KPNetwork
from hopcut._nn.network import Network
from hopcut._nn.sagnn_network import SAGNNetwork
from hopcut._settings.network import NetworkSettings

_FAMILIES = {"hopcut": HopcutNetwork, "kp": KPNetwork, "sagnn": SAGNNetwork}


def build_network(
    settings: NetworkSettings,
    nodes: Vocabulary,
    edges: Vocabulary,
    outputs: int,
    node_level: bool = False,
) -> Network:
    family = _FAMILIES[settings.architecture.family]
    network: Network = family(settings, nodes, edges, outputs, node_level)
    return network
