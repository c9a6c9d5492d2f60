"""The released import path of `jointgraph.methods.candidate`."""

from jointgraph.methods.candidate import Candidate as Candidate
from jointgraph.methods.candidate import own_scores as own_scores
