# Adds three business tables to labeling.yaml. These cuts have no public address: put them in
# tables/, with the class in the column `label`. They come from UCI's German credit (Hofmann) and
# mushrooms (Schlimmer), and from IBM's fictional Telco churn sample.
datasets: [digits, comp, rel, sports, trec, banking77, credit, mushrooms, telco]

catalog:
  datasets:
    credit: &table
      function: jointgraph.data.own:table
      files: { file: tables/credit.csv }
      settings: { label: label }
      features: [raw]
    mushrooms: { <<: *table, files: { file: tables/mushrooms.csv } }
    telco: { <<: *table, files: { file: tables/telco.csv } }
