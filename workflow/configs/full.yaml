# The full study: `make full`. The solver's and the planner's records are committed, in results/full.
deals: 10_000_000
shard_size: 2_500_000
solver_memory_mb: 4096

# To price each extra pass.
variants:
  turn1-two-passes: {draw: 1, passes: 2}
  turn1-three-passes: {draw: 1, passes: 3}
  turn3-four-passes: {draw: 3, passes: 4}

games:
  - {players: [simple, guide], variants: &main [turn1, turn3, vegas1, vegas3]}
  - {players: [simple, guide], variants: all, at_most: 1_000_000}
  - {players: [random, greedy], variants: [turn1, turn3], at_most: 50_000}
  - {players: [planner], variants: *main, at_most: 10_000, shard_size: 1_000}
tips: {at_most: 1_000_000}

solves:
  - {variants: [turn1, turn3], at_most: 1_000_000, max_nodes: 20_000_000, shard_size: 50_000}
  - {variants: all, at_most: 10_000, max_nodes: 20_000_000}
  - variants: [turn1-no-return, turn3-no-return, vegas1, vegas3, vegas3-one-pass, vegas3-one-redeal]
    at_most: 20_000
    max_nodes: 200_000_000
haste: {at_most: 20_000, max_nodes: 5_000_000}

referee: {others: 1_000, planner: 100}
