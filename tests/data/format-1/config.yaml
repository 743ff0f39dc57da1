deals: 200
shard_size: 120
random_stream: 7
variants:
  casino: {draw: 2, passes: 2, returns: false, scoring: {like: vegas, stake: 40, to_foundation: 4}}
study_variants: [turn1, casino]
players:
  eager: {file: eager.py, variants: [turn1], at_most: 10}
games:
  - {players: [simple]}
  - {players: [random], variants: [turn1], at_most: 50}
  - {players: [planner], variants: [turn1], at_most: 10, effort: 1}
tips: {variants: []}
solves: [{at_most: 60, max_nodes: 2000}]
haste: {variants: [turn1], at_most: 40, max_nodes: 2000}
referee: {original: 20, others: 10, planner: 5}
