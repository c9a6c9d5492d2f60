"""The experts that each `method` of the estimator stands for.

The settings and trusts of "auto" were tuned together, on label draws with seeds from 100 of the
paper's texts, the book's sets, the KEEL tables, the intents and the sets of studies/structure.yaml.
The other methods take their study's.
"""

from dataclasses import replace

from jointgraph.graphs.knn import knn_graph
from jointgraph.graphs.log_degree import learn_graph
from jointgraph.graphs.radial import radial_graph
from jointgraph.methods.bridge import bridge
from jointgraph.methods.candidate import Expert
from jointgraph.methods.end_to_end import end_to_end
from jointgraph.methods.given import as_given
from jointgraph.methods.given.context import context_trees
from jointgraph.methods.given.network import network
from jointgraph.methods.given.refined import refined
from jointgraph.methods.joint import joint
from jointgraph.methods.joint_feedback import joint_feedback
from jointgraph.methods.joint_plus import joint_plus
from jointgraph.methods.mix import mix
from jointgraph.methods.mix_linear import mix_linear
from jointgraph.methods.nca import nca_knn
from jointgraph.methods.plain import PLAIN, plain_graph, plain_ridge, thin_graph
from jointgraph.methods.trees import is_narrow_table, is_table, trees

_JOINT = dict(k=128, alpha=0.01, margin=0.2, steps=20, rounds=1, whitening=0.15, local_scaling=True)
_PLUS = dict(k=64, smoothness=3, rounds=5, pooled=True)
_MIX = dict(alpha=0, margin=0.3, steps=100, rounds=1, local_scaling=True)
_MIX_LINEAR = dict(_JOINT, mix_margin=0.3, mix_steps=100)
_END_TO_END = dict(k=64, step_size=0.06, steps=16, rounds=1, device="cpu")
_BRIDGE = dict(k=32, smoothness=3, strength=1, margin=0.3, steps=30, rounds=3, trade_off=0.99)
_NCA = dict(k=64, spread=10, iterations=10, neighbors=20)
_INPUT, _ANGLES, _MAIN, _ALL = (dict(space=s) for s in ("input", "angles", "main", "whitened"))

FEEDBACK = Expert("joint graph with feedback", joint_feedback, dict(k=64, rounds=3), trust=4)
SELF_TRAINING = Expert("joint graph with self-training", joint_plus, _PLUS)
JOINT = Expert("joint graph", joint, _JOINT, trade_off=0.9)
INPUT_GRAPH = Expert("graph of the input", plain_graph, _ANGLES, trust=3, trade_off=0.97)
LINEAR = Expert("linear model", plain_ridge, dict(_INPUT, penalty=0.3), trust=0.2)
TREES = Expert("trees", trees, trust=0.1, suits=is_table)
REFINED = Expert("smoothed over the refined links", refined)
CONTEXT_TREES = Expert("trees on the neighbours", context_trees, trust=0.2)
NETWORK = Expert("network on the labels", network, trust=0.2)
"""It costs more than all the others, and is asked only where their weights say that it can pay."""

FEATURES_ALONE = "features alone"
"""Beside a given graph, the experts that ignore it vote as one, under this name."""
STAND_INS = {JOINT.name: LINEAR, TREES.name: replace(TREES, suits=is_narrow_table)}
"""For two experts of "auto" beside a given graph. They would take most of the time, for no gain.

`LINEAR` then stands in for `PLAIN` too.
"""
ON_GIVEN_GRAPH = [
    REFINED,
    Expert("smoothed over the links", refined, dict(believe=False, add=False)),
    Expert("labels spread over the links", as_given, trust=0.3, trade_off=0.9),
    CONTEXT_TREES,
    NETWORK,
]
"""These join a committee that has no expert of its own for a given graph."""

EXPERTS = {
    "auto": [
        replace(FEEDBACK, settings=dict(k=64, rounds=2), trust=2),
        replace(SELF_TRAINING, settings=dict(_PLUS, rounds=3), trust=1.5),
        replace(JOINT, trust=0.5),
        Expert("graph of the main directions", plain_graph, _MAIN, trust=7, trade_off=0.99),
        Expert("thin graph", thin_graph, _ANGLES, trust=2, trade_off=0.97),
        Expert("linear model of the main directions", plain_ridge, _MAIN, trust=0.7),
        Expert("linear model of all directions", plain_ridge, dict(_ALL, penalty=0.3), trust=0.02),
        PLAIN,
        TREES,
    ],
    "joint": [
        JOINT,
        Expert("joint graph, two rounds", joint, dict(_JOINT, rounds=2)),
        Expert("graph of the unchanged input", plain_graph, _INPUT),
        LINEAR,
    ],
    "joint-plus": [SELF_TRAINING, LINEAR],
    "joint-feedback": [FEEDBACK, LINEAR],
    "mix": [Expert("mixed layers", mix, _MIX), LINEAR],
    "mix-linear": [Expert("mixed layers, joint graph", mix_linear, _MIX_LINEAR), LINEAR],
    "end-to-end": [Expert("end to end", end_to_end, _END_TO_END, degree_factor=2), LINEAR],
    "bridge": [Expert("bridge", bridge, _BRIDGE, trade_off=0.99, degree_factor=2)],
    "refined": [REFINED, LINEAR],
    "knn": [Expert("knn", knn_graph, dict(k=5)), LINEAR],
    # γ is the median of those that validation chose in the paper study.
    "radial": [Expert("radial", radial_graph, dict(gamma=24)), LINEAR],
    "kalo": [Expert("kalo", learn_graph, degree_factor=4), LINEAR],
    "nca-knn": [Expert("nca-knn", nca_knn, _NCA), LINEAR],
}
