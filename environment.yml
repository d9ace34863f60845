# The instructor's environment. In this folder: conda env create -f environment.yml
name: evalcourse
channels:
  - conda-forge
dependencies:
  - python>=3.11
  - beautifulsoup4>=4.12
  - conllu>=6
  - babel>=2.12
  - filelock>=3.13
  - furo>=2024.8
  - ipykernel>=6.17
  - ipython>=8,<10
  - ipywidgets>=8.1,<9
  - jiwer>=4
  - jupyterlab>=4.2
  - latex2mathml>=3.77
  - matplotlib-base>=3.8,<4
  - myst-parser>=4
  - nbconvert>=7,<8
  - nbgrader>=0.9.5,<0.10
  - nh3>=0.2.18
  - nltk>=3.9
  - openpyxl>=3.1
  - pandas>=2.2
  - pooch>=1.8
  - psutil>=5.9
  - pypdf>=4
  - rich>=13
  - sacrebleu>=2.4
  - scikit-learn>=1.5
  - sphinx>=8,<10
  - sqlalchemy>=2,<3
  - tqdm>=4.66
  - vadersentiment>=3.3.2
  - pip
  - pip:
      # The course itself, and the few of its dependencies that conda-forge lacks.
      - --editable .[lab]
