# What the notebooks need besides the crossbranch package. Add jupyterlab to work in them.
name: crossbranch
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pandas
  - pyarrow
  - python-duckdb>=1.3
  - matplotlib-base
  - nbconvert-core
  - ipykernel
