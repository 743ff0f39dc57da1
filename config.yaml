# The default study. Your own config needs only the keys that differ: see docs/config.md.

first_seed: 1
deals: 1_000_000  # No stage plays more. Lower it for a quick run.
shard_size: 4_000_000  # Deals in one job. Lower it to fill more cores; no table depends on it.
search_shard_size: 5_000  # The same, for the solver, the planner and your own players.
random_stream: 0  # Change it to give players that use chance other random numbers.

# The catalogue of rules. `passes` counts trips through the stock, and `returns` lets a card come
# back from its foundation. `game`, `build` and `spaces` are classic Klondike's unless they are given.
# With `shows: top` only the top card of a draw shows, and with `undo: 1` a plan can be tried first.
variants:
  turn1: {draw: 1, passes: unlimited, returns: true, scoring: standard}
  turn3: {draw: 3, passes: unlimited, returns: true, scoring: standard}
  turn1-no-return: {draw: 1, passes: unlimited, returns: false, scoring: standard}
  turn3-no-return: {draw: 3, passes: unlimited, returns: false, scoring: standard}
  vegas1: {draw: 1, passes: 1, returns: true, scoring: vegas}
  vegas3: {draw: 3, passes: 3, returns: true, scoring: vegas}
  vegas3-one-pass: {draw: 3, passes: 1, returns: true, scoring: vegas}
  vegas3-one-redeal: {draw: 3, passes: 2, returns: true, scoring: vegas}
  turn3-top: {draw: 3, passes: unlimited, returns: true, scoring: standard, shows: top}
  vegas3-top: {draw: 3, passes: 3, returns: true, scoring: vegas, shows: top}
  vegas3-one-redeal-top: {draw: 3, passes: 2, returns: true, scoring: vegas, shows: top}
  turn1-undo: {draw: 1, passes: unlimited, returns: true, scoring: standard, undo: 1}
  turn3-undo: {draw: 3, passes: unlimited, returns: true, scoring: standard, undo: 1}
  double: {game: double, draw: 1, passes: unlimited, returns: true, scoring: standard}
  easthaven: {game: easthaven, spaces: any, returns: true, scoring: standard}
  yukon: {game: yukon, returns: true, scoring: standard}

study_variants: all  # Or a list, to leave the others out of every stage.

players: {}  # Your own, each a class in a file: see docs/add-a-player.md.

# Who plays what. A pair that two entries name gets the larger number of deals.
games:
  - {players: [simple], variants: [turn1, turn3]}
  - {players: [guide], variants: [turn1, turn3], at_most: 100_000}
  - {players: [simple, guide], variants: all, without: &relatives [double, easthaven, yukon], at_most: 20_000}
  - {players: [simple], variants: *relatives, at_most: 5_000}
  - {players: [random, greedy], variants: [turn1, turn3], at_most: 2_000}
  - {players: [lookahead], variants: [turn1, turn3, easthaven, yukon], at_most: 1_000}
  - {players: [lookahead], variants: [double], at_most: 100}
  # The least effort. workflow/configs/full.yaml has the planner at its full strength.
  - {players: [planner], variants: [turn1, turn3, vegas1, vegas3], at_most: 300, effort: 0}
  - {players: [planner], variants: [turn3-top, vegas3-top, vegas3-one-redeal-top, turn1-undo, turn3-undo], at_most: 100, effort: 0}

# `guide` plays again with each of its tips switched off.
tips: {variants: [turn1, turn3], at_most: 20_000}

# Where `lookahead` plays, it does so again with each of its rules switched off, and with plans of one to six moves.
strategy: {variants: [turn1, turn3], at_most: 200}

# Games to review, which splits their results into skill and luck. Each takes half a second, and a few say nothing.
reviews: {players: [simple, guide, planner], variants: [], at_most: 1_000, shard_size: 250}

# The solver, which knows every card. A deal that needs more nodes than `max_nodes` is unknown;
# raise it, and only those deals are tried again.
solves:
  - {variants: [turn1, turn3], at_most: 3_000, max_nodes: 2_000_000}
  - {variants: [turn1-no-return, turn3-no-return], at_most: 2_000, max_nodes: 500_000}
  - {variants: all, without: *relatives, at_most: 500, max_nodes: 500_000}
  - {variants: *relatives, at_most: 200, max_nodes: 30_000}
solver_memory_mb: 1024  # For each job's tables. With less, a hard deal is slower or unknown, never wrong.

# The solver again, made to send Aces, twos and threes home at once. `by_rank` also tries Aces alone, and with twos.
haste: {variants: [turn1, turn3], at_most: 1_000, max_nodes: 200_000, by_rank: false}

# Best play, in variants that are solved. A deal that needs more nodes is counted at both ends.
most_home:
  variants: [vegas1, vegas3, vegas3-one-pass, vegas3-one-redeal, vegas3-top, vegas3-one-redeal-top]
  at_most: 150
  max_nodes: 200_000
fewest_moves: {variants: [turn1, turn3], at_most: 30, max_nodes: 20_000, shard_size: 500}

earlier_engines: {}  # To keep records that today's code would make otherwise: see docs/records.md.

# Games that the referee replays: of `simple` at Turn 1, of the planner, and of each other.
# The general solver tries as many of the classic one's losses, with so many nodes each.
referee: {original: 1_000, others: 30, planner: 20, second_opinion_nodes: 10_000}
