from jointgraph.methods.mix import mix as mix
from jointgraph.methods.mix_linear import mix_linear as mix_linear
