# Every stage and player on a few deals, to see the workflow run.
deals: 300
shard_size: 200
study_variants: [turn3, vegas1]
tips: {variants: [turn3], at_most: 200}
strategy: {at_most: 20}
reviews: {players: [simple], variants: [turn3], at_most: 3}
games:
  - {players: [simple, guide]}
  - {players: [random, greedy], variants: [turn3], at_most: 100}
  - {players: [lookahead], at_most: 100}
  - {players: [planner], variants: [turn3, vegas1], at_most: 20, effort: 1}
solves: [{variants: all, at_most: 100, max_nodes: 20_000}]
haste: {at_most: 100, max_nodes: 20_000}
most_home: {at_most: 100, max_nodes: 20_000}
fewest_moves: {at_most: 10, max_nodes: 20_000}
referee: {original: 100, others: 20}
