# A study with every kind of record that version 0.2 writes.
deals: 60
shard_size: 40
variants:
  casino: {draw: 2, passes: 2, returns: false, scoring: {like: vegas, stake: 40, to_foundation: 4}}
study_variants: [turn3, casino, yukon]
players:
  eager: {file: eager.py, variants: [turn3], at_most: 10}
games:
  - {players: [simple]}
  - {players: [guide, random], variants: [turn3], at_most: 30}
  - {players: [planner], variants: [turn3], at_most: 6, effort: 1}
tips: {variants: []}
solves: [{at_most: 30, max_nodes: 5_000}]
haste: {variants: [turn3], at_most: 20, max_nodes: 5_000}
most_home: {variants: [casino], at_most: 20, max_nodes: 5_000}
fewest_moves: {variants: [turn3], at_most: 6, max_nodes: 5_000}
referee: {original: 10, others: 10, planner: 3}
