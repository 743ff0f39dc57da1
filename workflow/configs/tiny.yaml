# One shard or two of each kind, for the scripts that run the workflow many times.
deals: 200
shard_size: 100
study_variants: [turn3]
games: [{players: [simple]}]
tips: {variants: []}
haste: {variants: []}
fewest_moves: {variants: []}
solves: [{at_most: 50, max_nodes: 5_000}]
referee: {original: 20, others: 20}
