# The jobs' environment under --sdm conda. The versions are those of requirements.txt.
channels: [conda-forge]
dependencies:
  - python=3.11
  - chardet=7.4.3
  - gensim=4.4.0
  - jinja2=3.1.6
  - llvmlite=0.50.0
  - matplotlib-base=3.11.2
  - mmh3=5.2.1
  - networkx=3.6.1
  - numba=0.68.0
  - numpy=2.4.6
  - pandas=3.0.6
  - pillow=12.3.0
  - platformdirs=4.13.0
  - pooch=1.9.0
  - pyarrow=25.0.0
  - python-calamine=0.6.1
  - pyyaml=6.0.3
  - requests=2.34.2
  - scikit-learn=1.9.1
  - scipy=1.17.1
  - statsmodels=0.15.0
  - threadpoolctl=3.7.0
  - pytorch-cpu=2.13.0
  - tqdm=4.70.1
