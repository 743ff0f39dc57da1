# The full study: `make full`. The solver's and the planner's records are committed, in results/full.
deals: 10_000_000
shard_size: 2_500_000
solver_memory_mb: 4096

variants:
  # To price each extra pass.
  turn1-two-passes: {draw: 1, passes: 2}
  turn1-three-passes: {draw: 1, passes: 3}
  turn3-four-passes: {draw: 3, passes: 4}
  # The other draws of Blake and Gent's table.
  turn2: {draw: 2}
  turn4: {draw: 4}
  turn5: {draw: 5}
  turn6: {draw: 6}
  turn7: {draw: 7}
  turn8: {draw: 8}
  turn9: {draw: 9}
  turn10: {draw: 10}
  turn11: {draw: 11}
  turn12: {draw: 12}
  turn13: {draw: 13}
  # The grid of house rules.
  alternate-any: {draw: 3, spaces: any}
  alternate-none: {draw: 3, spaces: none}
  same-suit-any: {draw: 3, build: same-suit, spaces: any}
  same-suit-kings: {draw: 3, build: same-suit}
  same-suit-none: {draw: 3, build: same-suit, spaces: none}
  any-suit-any: {draw: 3, build: any-suit, spaces: any}
  any-suit-kings: {draw: 3, build: any-suit}
  any-suit-none: {draw: 3, build: any-suit, spaces: none}

games:
  - {players: [simple, guide], variants: &main [turn1, turn3, vegas1, vegas3]}
  - players: [simple]
    variants: &family [double, easthaven, yukon, alternate-any, alternate-none, same-suit-any, same-suit-kings,
                       same-suit-none, any-suit-any, any-suit-kings, any-suit-none]
    at_most: 100_000
  - players: [simple, guide]
    variants: [turn1-no-return, turn3-no-return, vegas3-one-pass, vegas3-one-redeal,
               turn1-two-passes, turn1-three-passes, turn3-four-passes]
    at_most: 1_000_000
  - {players: [random, greedy], variants: [turn1, turn3], at_most: 50_000}
  - {players: [lookahead], variants: *main, at_most: 100_000, shard_size: 25_000}
  - {players: [lookahead], variants: *family, at_most: 20_000, shard_size: 10_000}
  - {players: [lookahead], variants: [turn3-top, vegas3-top], at_most: 20_000, shard_size: 20_000}
  - {players: [planner], variants: [turn1, turn3, vegas3, vegas3-one-pass, vegas3-one-redeal], at_most: 10_000, shard_size: 1_000}
  - {players: [planner], variants: [turn3-top, vegas3-top, vegas3-one-redeal-top, turn1-undo, turn3-undo],
     at_most: 10_000, shard_size: 1_000}
  # Its samples are cheap, and its profit is thin.
  - {players: [planner], variants: [vegas1], at_most: 10_000, shard_size: 1_000, effort: 48}
tips: {at_most: 1_000_000}
strategy: {at_most: 20_000}
reviews: {variants: [turn1, turn3]}

solves:
  - {variants: [turn1, turn3, turn1-no-return, turn3-no-return, vegas1, vegas3], at_most: 1_000_000,
     max_nodes: 200_000_000, shard_size: 50_000}
  - {variants: [vegas3-one-pass, vegas3-one-redeal], at_most: 100_000, max_nodes: 200_000_000, shard_size: 50_000}
  - variants: [turn2, turn4, turn5, turn6, turn7, turn8, turn9, turn10, turn11, turn12, turn13]
    at_most: 100_000
    max_nodes: 20_000_000
    shard_size: 50_000
  - {variants: [turn1-two-passes, turn1-three-passes, turn3-four-passes], at_most: 20_000, max_nodes: 20_000_000}
  - {variants: *family, at_most: 20_000, max_nodes: 25_000_000}
haste: {at_most: 20_000, max_nodes: 5_000_000, by_rank: true}
most_home: {at_most: 100_000, max_nodes: 20_000_000, shard_size: 50_000}
fewest_moves: {at_most: 2_000, max_nodes: 1_000_000, shard_size: 250}

referee: {original: 2_000, others: 1_000, planner: 100, second_opinion_nodes: 2_000_000}
