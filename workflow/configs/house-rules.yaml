# Winnability under each way to build and to fill a space, beside Blake and Gent's table.
deals: 10_000
variants:
  alternate-any: {draw: 3, spaces: any}
  alternate-none: {draw: 3, spaces: none}
  same-suit-any: {draw: 3, build: same-suit, spaces: any}
  same-suit-kings: {draw: 3, build: same-suit}
  same-suit-none: {draw: 3, build: same-suit, spaces: none}
  any-suit-any: {draw: 3, build: any-suit, spaces: any}
  any-suit-kings: {draw: 3, build: any-suit}
  any-suit-none: {draw: 3, build: any-suit, spaces: none}
study_variants: [turn3, alternate-any, alternate-none, same-suit-any, same-suit-kings, same-suit-none,
                 any-suit-any, any-suit-kings, any-suit-none]
games: [{players: [simple, lookahead]}]
tips: {variants: []}
strategy: {variants: []}
haste: {variants: []}
fewest_moves: {variants: []}
solves: [{max_nodes: 500_000}]
