site_name: jointgraph
hooks: [docs/scripts/site_files.py] # the paths below are those of the repository

theme:
  name: material
  font: false # the pages fetch nothing from elsewhere
  features: [navigation.sections, content.code.copy, search.highlight]
extra_css: [docs/site.css]

validation: { omitted_files: warn, unrecognized_links: warn, anchors: warn }
not_in_nav: |
  /results/
  *.*.md
  LICENSE.md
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
      - docs/results.md
      - docs/report.md
      - docs/clusters.md
  - Labeling:
      - docs/labeling.md
      - docs/project.md
      - docs/review.md
      - docs/answers.md
      - docs/features.md
      - docs/tuning.md
      - docs/hints.md
      - docs/tags.md
      - docs/input-files.md
      - docs/output.md
      - docs/labeling-method.md
  - Library:
      - docs/estimator.md
      - docs/given-graphs.md
      - docs/graphs.md
      - docs/api.md
      - docs/architecture.md
  - Evidence:
      - docs/reproduction.md
      - docs/extensions.md
      - docs/benchmarks.md
      - docs/rivals.md
      - docs/labeling-study.md
      - docs/performance.md
  - CHANGELOG.md
