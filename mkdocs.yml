site_name: netsieve
site_description: Tell which structure of a network is real and which comes from sampling it
strict: true
use_directory_urls: false # So that the built site also opens from a folder.
exclude_docs: |
  *.py
  __pycache__/

nav:
  - Start: index.md
  - How to:
      - Test communities: real-groups.md
      - Use one crawl or survey: one-sample.md
      - Choose a sampler and size: tutorial.md
      - Test for a power law: power-law.md
  - Reference:
      - Glossary: glossary.md
      - Files and formats: formats.md
      - Groups: groups.md
      - Samplers: sampling.md
      - Estimates: estimates.md
      - Studies: studies.md
      - Report and figures: report.md
      - Growth and tails: growth.md
  - Python API:
      - Overview: api.md
      - api/groups.md
      - api/studies.md
      - api/sampling.md
      - api/growth.md
      - api/networks.md
      - api/plot.md
  - Background:
      - The papers reproduced: reproduction.md
      - Benchmarks: benchmarks.md
      - Architecture: architecture.md

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

markdown_extensions:
  - pymdownx.highlight
  - pymdownx.superfences
  - toc:
      permalink: true

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            docstring_style: numpy
            docstring_section_style: list
            extensions: [docs/signature_defaults.py]
            filters: ["!^_"]
            members_order: source
            separate_signature: true
            show_attribute_values: false
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_symbol_type_heading: true
