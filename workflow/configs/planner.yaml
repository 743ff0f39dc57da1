# The planner's headline figures: `make planner`. Its records are committed, in results/planner.
deals: 10_000
search_shard_size: 1_000
study_variants: [turn1, turn3, vegas1, vegas3]
games: [{players: [guide, planner]}]
tips: {variants: []}
solves: [{max_nodes: 5_000_000}]
referee: {planner: 50}
