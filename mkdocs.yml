# For Zensical.
site_name: jointgraph
docs_dir: build/manual # from docs/scripts/gather.py

theme:
  font: false # the pages fetch nothing from elsewhere
  features: [content.code.copy, search.highlight]
extra_css: [docs/site.css]

markdown_extensions:
  - pymdownx.escapeall
  - pymdownx.superfences
  - toc: { permalink: true, toc_depth: 2 }

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            docstring_options: { warn_missing_types: false }
            filters: ["!^_"]
            heading_level: 3
            members_order: source
            merge_init_into_class: true
            line_length: 90
            separate_signature: true
            show_root_heading: true
            show_signature_annotations: true
            show_bases: false
            show_labels: false
            show_source: false

nav:
  - Home: README.md
  - docs/method.md
  - Tutorials:
      - docs/tutorials/paper.md
      - docs/tutorials/own-method.md
      - docs/tutorials/graph.md
      - docs/tutorials/table.md
  - Studies:
      - docs/studies.md
      - docs/datasets.md
      - docs/catalog.md
      - docs/rivals.md
      - docs/results.md
      - docs/report.md
      - docs/clusters.md
  - Labeling:
      - docs/labeling.md
      - docs/project.md
      - docs/review.md
      - docs/answers.md
      - docs/features.md
      - docs/hints.md
      - docs/tags.md
      - docs/input-files.md
      - docs/output.md
      - docs/trust.md
  - Library:
      - docs/estimator.md
      - docs/given-graphs.md
      - docs/graphs.md
      - docs/algorithms.md
      - docs/api.md
      - docs/architecture.md
  - Evidence:
      - docs/evidence/README.md
      - docs/evidence/paper.md
      - docs/evidence/rounds.md
      - docs/evidence/few-labels.md
      - docs/evidence/layers.md
      - docs/evidence/end-to-end.md
      - docs/evidence/adaptation.md
      - docs/evidence/experts.md
      - docs/evidence/structure.md
      - docs/evidence/tables.md
      - docs/evidence/ssl-book.md
      - docs/evidence/intents.md
      - docs/evidence/given-graphs.md
      - docs/evidence/networks.md
      - docs/evidence/attacks.md
      - docs/evidence/tuning.md
      - docs/evidence/hints.md
      - docs/evidence/names-and-pictures.md
      - docs/evidence/tags.md
      - docs/evidence/labels-saved.md
      - docs/evidence/intervals.md
      - docs/evidence/answers.md
      - docs/evidence/flags.md
      - docs/evidence/speed.md
      - docs/evidence/graph-solver.md
  - CHANGELOG.md
