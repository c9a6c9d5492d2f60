from jointgraph.methods.nca import nca_knn as nca_knn
