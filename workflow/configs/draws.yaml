# Winnability at draws 1 to 7, beside Blake and Gent's table.
deals: 10_000
variants:
  turn2: {draw: 2}
  turn4: {draw: 4}
  turn5: {draw: 5}
  turn6: {draw: 6}
  turn7: {draw: 7}
study_variants: [turn1, turn2, turn3, turn4, turn5, turn6, turn7]
games: [{players: [simple, guide]}]
tips: {variants: []}
haste: {variants: []}
fewest_moves: {variants: []}
solves: [{max_nodes: 5_000_000}]
