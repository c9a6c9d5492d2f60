from jointgraph.methods.layer_mix import mix as mix
from jointgraph.methods.layer_mix import mix_linear as mix_linear
