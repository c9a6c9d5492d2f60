# A `description` completes the sentence "... must be", in the message for a wrong value.
$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
required:
  [study, datasets, features, unlabeled, splits, seeds, methods, classifiers, gcn_shortlist, vectors,
   points_per_job, device, tables, figures, tolerance, catalog]
properties:
  version: { type: integer, const: 1, description: "1, the only version that this release reads" }
  study: &name
    type: string
    pattern: ^[A-Za-z0-9][A-Za-z0-9_.-]*$
    maxLength: 80
    description: a name of letters, digits, dots, hyphens and underscores
  datasets: &some_names
    { type: array, items: *name, minItems: 1, uniqueItems: true, description: "a list of one or more names, without repeats" }
  features: *some_names
  unlabeled: &ratios
    type: array
    uniqueItems: true
    description: a list of ratios, without repeats
    items:
      type: number
      exclusiveMinimum: 0
      exclusiveMaximum: 1
      description: a share between 0 and 1, such as 0.9 for 90% unlabeled
  splits: &names
    { type: array, items: *name, uniqueItems: true, description: "a list of names, without repeats" }
  seeds: &seeds
    type: array
    minItems: 1
    uniqueItems: true
    description: a list of one or more seeds, without repeats
    items: { type: integer, minimum: 0, maximum: 4294967295, description: a whole number from 0 to 4294967295 }
  perturbations: &levels
    type: object
    description: "a mapping of names to levels, such as {add-edges: [0.25, 0.5]}"
    additionalProperties:
      type: array
      uniqueItems: true
      description: a list of levels, without repeats
      items: { type: number, minimum: 0, maximum: 1, description: "a fraction from 0 to 1, such as 0.25 for 25%" }
  methods: *names
  classifiers: *some_names
  gcn_shortlist: &shortlist
    { type: [integer, string], minimum: 1, pattern: '^(all|\$\w+)$', description: "a whole number from 1, or all" }
  vectors: &text { type: string, minLength: 1, description: a text }
  protocol: *text
  data_dir: &folder { type: string, description: the path of a folder }
  cache_dir: *folder
  points_per_job: &count { type: integer, minimum: 1, description: a whole number from 1 }
  preload: &switch { type: boolean, description: true or false }
  booktabs: *switch
  device: { type: string, pattern: '^[a-z]+(:[0-9]+)?$', description: "a torch device, such as cpu or cuda:0" }
  tables: *names
  figures: *names
  showcase: &run
    type: object
    additionalProperties: false
    required: [dataset]
    properties: { dataset: *name, unlabeled: { type: number } }
  tolerance: { type: number, minimum: 0, description: a number from 0 }
  loop:
    type: object
    additionalProperties: false
    if: { required: [function] }
    else: { required: [rows, batch, rounds] }
    properties:
      settings: &settings { type: object, description: a mapping of arguments to values }
      function: &function { type: string, pattern: '^[\w.]+:\w+$', description: "written as module:function" }
      rows: *count
      batch: *count
      rounds: *count
  catalog:
    type: object
    additionalProperties: false
    required: [sources, datasets, features, splits, perturbations, methods, classifiers, tables, figures]
    properties:
      sources: &entries
        type: object
        propertyNames: *name
        additionalProperties:
          type: object
          additionalProperties: false
          required: [file, url]
          if: { required: [checksums] }
          then: { required: [folder] }
          else: { required: [checksum] }
          properties:
            file: *name
            url: { type: string, pattern: "^https?://", description: an http or https address }
            checksum: &checksum
              { type: string, pattern: "^(sha256|md5):[0-9a-f]+$", description: "like sha256:0a1b..." }
            content_checksum: *checksum
            remote_file: *name
            folder: &inner_path
              { type: string, pattern: '^\w[\w.-]*(/\w[\w.-]*)*$', description: "a relative path, like intents/HWU64" }
            checksums: { type: object, minProperties: 1, propertyNames: *inner_path, additionalProperties: *checksum }
      features:
        <<: *entries
        additionalProperties: &entry
          type: object
          additionalProperties: false
          required: [function]
          properties: &call
            function: *function
            files: { type: object, additionalProperties: *text }
            settings: *settings
            label: *text
            resources:
              type: object
              description: "a mapping, such as {mem_mb: 8000, gpu: 1}"
              propertyNames:
                { pattern: '^(?!(mem|mem_mib|threads)$)[a-z]\w*$', description: "a resource, such as mem_mb, runtime or cpus_per_task" }
              additionalProperties: { type: [integer, string], minimum: 0, description: a whole number or a text }
      perturbations: { <<: *entries, additionalProperties: *entry }
      splits:
        <<: *entries
        additionalProperties: { <<: *entry, properties: { <<: *call, validation: *switch } }
      methods:
        <<: *entries
        additionalProperties:
          type: object
          additionalProperties: false
          properties:
            <<: *call
            grid: &grid
              type: object
              description: a mapping of arguments to lists of values
              additionalProperties:
                { type: array, minItems: 1, uniqueItems: true, description: "a list of one or more values, without repeats" }
            trials: &trials { type: integer, minimum: 1, description: "a whole number from 1" }
            baseline: *switch
            stored: *switch
            dense: *switch
            patience: *count
            screen: *name
            classifiers: *some_names
            view:
              type: object
              additionalProperties: false
              required: [of, last_round]
              properties: { of: *name, last_round: *count }
      datasets:
        <<: *entries
        additionalProperties:
          <<: *entry
          properties:
            <<: *call
            toy: *switch
            graph: *switch
            measure: { enum: [accuracy, roc_auc], description: accuracy or roc_auc }
            attacks:
              type: object
              additionalProperties:
                type: object
                description: a mapping of levels to files
                propertyNames: { pattern: '^(0?\.\d+|1(\.0)?)$', description: "a level, such as 0.25" }
                additionalProperties: *text
            features: *some_names
            unlabeled: *ratios
            splits: *names
            seeds: *seeds
            without: *names
            perturbations: *levels
            methods: &changes
              type: object
              additionalProperties:
                type: object
                additionalProperties: false
                properties: { grid: *grid, settings: *settings }
            classifiers: *changes
      classifiers:
        <<: *entries
        additionalProperties:
          <<: *entry
          properties:
            <<: *call
            grid: *grid
            trials: *trials
            whole_grid: *switch
            own_job: *switch
            shortlist: *shortlist
      tables: &exhibits
        <<: *entries
        additionalProperties:
          <<: *entry
          required: [function, title, caption]
          properties:
            <<: *call
            title: *text
            caption: *text
            needs:
              type: object
              additionalProperties: false
              properties:
                toy: *switch
                loop: *switch
                perturbations: *switch
                method: *name
                classifier: *name
                datasets: *some_names
                splits: *some_names
                several:
                  type: array
                  items: { enum: [datasets, splits, seeds, models, points, rounds] }
            snapshots:
              type: object
              additionalProperties: false
              required: [run, methods]
              properties:
                run: { <<: *run, type: [object, string] }
                methods: *some_names
      figures: *exhibits
