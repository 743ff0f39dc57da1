# Published figures, each with its source, rules, knowledge and sample.
#
# measure    an opening statistic, win_rate, winnable or dollars
# rules      matched to the study's variants by every rule of play, never by name. A game, build or
#            rule on spaces that is left out is the classic one.
#            Where `returns` is left out, the source does not say, and a variant with returns serves
# basis      exact; sample (of other deals); same_deals; or context, which gets no test
# knowledge  face-up; memory (the stock is known); thoughtful; or human
# beside     the player of ours to set beside it; by default, the strongest
# secondary  true if the figure was taken from a report of the source

sources:
  klondike.nz: {url: "https://klondike.nz", work: "Klondike Solitaire from the ground up: the complete guide, 18 September 2026"}
  Klondike Solitaire Rules 2026: {work: "Klondike Solitaire Rules: Complete Beginner's Guide, a blog article, updated May 2026"}
  de Ruiter 2012: {work: "J. de Ruiter, Counting Classes of Klondike Solitaire Configurations, MSc thesis, Leiden, 2012"}
  Blake and Gent 2026:
    url: https://arxiv.org/abs/1906.12314
    work: C. Blake and I. Gent, The Winnability of Klondike Solitaire and Many Other Patience Games, JAIR 85, 2026
  Dang et al. 2025:
    url: https://doi.org/10.4230/LIPIcs.CP.2025.9
    work: N. Dang, I. Gent, P. Nightingale, F. Ulrich-Oltean and J. Waller, Constraint Models for Klondike, CP 2025
  Bjarnason et al. 2009:
    url: https://doi.org/10.1609/icaps.v19i1.13363
    work: R. Bjarnason, A. Fern and P. Tadepalli, Lower Bounding Klondike Solitaire with Monte-Carlo Planning, ICAPS 2009
  Milas 2025: {work: "D. Milas, BSc thesis, TU Berlin, 2025"}
  lonelybot: {url: "https://github.com/vuonghy2442/lonelybot", work: "A solver and player. The figures are from its README, which is not peer reviewed"}
  dannyboy637: {url: "https://github.com/dannyboy637/klondike-solver", work: "A third party's run of lonelybot's player"}
  KSolve:
    url: https://github.com/JonathanFry3/KSolve
    work: J. Fry's solver. The figures are our summaries of its tests/ran40kd1.txt and ran40kd3.txt, and of vegas.txt at commit 11ad912e
  Collins: {url: "https://github.com/danielrcollins1/SolitaireSolver", work: "D. Collins's player, which follows a list of rules"}
  Solitaired: {url: "https://solitaired.com/odds-of-winning-solitaire", work: "A game site's counts of its players' games, 2024"}
  TrySolitaire: {url: "https://trysolitaire.com/blog/klondike-win-rate-data", work: "A game site's counts of its players' games, 2026"}
  Jupiter Scientific: {url: "https://jupiterscientific.org/sciinfo/KlondikeSolitaireReport.html", work: "A report of one person's games"}
  Bill's Solitaire Tester: {url: "https://roziturnbull.com/bill/Solitaire/solitaire.htm", work: "A program that plays for Vegas's payoff"}

# The study that this one starts from. Its deal numbers and its bot's rules are unpublished.
original:
  deals: 10000
  figures:
    - {measure: hidden_ace, value: 0.880, sample: 10000, basis: sample, source: klondike.nz}
    - {measure: no_opening_move, value: 0.086, sample: 10000, basis: sample, source: klondike.nz}
    - measure: win_rate
      who: klondike.nz's bot
      rules: &turn1 {draw: 1, passes: null, returns: true}
      knowledge: face-up
      value: 0.423
      beside: simple
      source: klondike.nz
      note: its rules are unpublished

figures:
  - {measure: unplayable_turn3, count: 72099595172416, out_of: 28837689349669200, basis: exact, source: de Ruiter 2012}
  - {measure: unplayable_turn1, count: 89367495137280, out_of: 504856874125287684000, basis: exact, source: de Ruiter 2012}

  # Every card known. Blake and Gent's deals are seeds 1 to 1,000,000.
  - &ceiling {measure: winnable, who: Solvitaire, knowledge: thoughtful, basis: same_deals, sample: 1000000, source: Blake and Gent 2026,
              rules: *turn1, count: 904226, unknown: 1145}
  - {<<: *ceiling, rules: {draw: 2, passes: null, returns: true}, count: 885476, unknown: 1440}
  - {<<: *ceiling, rules: &turn3 {draw: 3, passes: null, returns: true}, count: 819371, unknown: 157}
  - {<<: *ceiling, rules: {draw: 4, passes: null, returns: true}, count: 693296, unknown: 140}
  - {<<: *ceiling, rules: {draw: 5, passes: null, returns: true}, count: 534329, unknown: 15}
  - {<<: *ceiling, rules: {draw: 6, passes: null, returns: true}, count: 358539, unknown: 1}
  - {<<: *ceiling, rules: {draw: 7, passes: null, returns: true}, count: 237786, unknown: 0}
  - {<<: *ceiling, rules: {draw: 8, passes: null, returns: true}, count: 122759, unknown: 0}
  - {<<: *ceiling, rules: {draw: 9, passes: null, returns: true}, count: 76699, unknown: 0}
  - {<<: *ceiling, rules: {draw: 10, passes: null, returns: true}, count: 42372, unknown: 0}
  - {<<: *ceiling, rules: {draw: 11, passes: null, returns: true}, count: 20655, unknown: 0}
  - {<<: *ceiling, rules: {draw: 12, passes: null, returns: true}, count: 8489, unknown: 0}
  - {<<: *ceiling, rules: {draw: 13, passes: null, returns: true}, count: 5998, unknown: 0}
  - {<<: *ceiling, rules: {draw: 1, passes: null, returns: false}, count: 901702, unknown: 676}
  - {<<: *ceiling, rules: {draw: 2, passes: null, returns: false}, count: 882409, unknown: 967}
  - {<<: *ceiling, rules: &turn3-no-return {draw: 3, passes: null, returns: false}, count: 815114, unknown: 249}
  - {<<: *ceiling, rules: {draw: 4, passes: null, returns: false}, count: 687198, unknown: 73}
  - {<<: *ceiling, rules: {draw: 5, passes: null, returns: false}, count: 526376, unknown: 3}
  - {<<: *ceiling, rules: {draw: 6, passes: null, returns: false}, count: 349817, unknown: 0}
  - {<<: *ceiling, rules: {draw: 7, passes: null, returns: false}, count: 229522, unknown: 0}
  - {<<: *ceiling, rules: {draw: 8, passes: null, returns: false}, count: 117024, unknown: 0}
  - {<<: *ceiling, rules: {draw: 9, passes: null, returns: false}, count: 72140, unknown: 0}
  - {<<: *ceiling, rules: {draw: 10, passes: null, returns: false}, count: 39392, unknown: 0}
  - {<<: *ceiling, rules: {draw: 11, passes: null, returns: false}, count: 19037, unknown: 0}
  - {<<: *ceiling, rules: {draw: 12, passes: null, returns: false}, count: 7788, unknown: 0}
  - {<<: *ceiling, rules: {draw: 13, passes: null, returns: false}, count: 5444, unknown: 0}
  - {<<: *ceiling, who: constraint models, source: Dang et al. 2025, rules: *turn1, count: 904226, unknown: 623}
  - {<<: *ceiling, who: constraint models, source: Dang et al. 2025, rules: *turn3, count: 819382, unknown: 83}
  - {<<: *ceiling, who: constraint models, source: Dang et al. 2025, rules: *turn3, sample: 10000, count: 8131, unknown: 1}
  - {<<: *ceiling, who: constraint models, source: Dang et al. 2025, rules: *turn3-no-return, sample: 10000, count: 8094, unknown: 0}
  - {<<: *ceiling, who: lonelybot's solver, source: lonelybot, rules: *turn3, sample: 1071884, count: 878240, unknown: 0}

  # House rules and a relative. That these too are the first seeds is inferred.
  - {<<: *ceiling, rules: {<<: *turn3, build: any-suit, spaces: any}, count: 999233, unknown: 4}
  - {<<: *ceiling, rules: {<<: *turn3, build: any-suit}, count: 998155, unknown: 812}
  - {<<: *ceiling, rules: {<<: *turn3, build: any-suit, spaces: none}, count: 24068, unknown: 974798}
  - {<<: *ceiling, rules: {<<: *turn3, spaces: any}, count: 949577, unknown: 17}
  - {<<: *ceiling, rules: {<<: *turn3, spaces: none}, count: 20757, unknown: 1832}
  - {<<: *ceiling, rules: {<<: *turn3, build: same-suit, spaces: any}, count: 407620, unknown: 0}
  - {<<: *ceiling, rules: {<<: *turn3, build: same-suit}, count: 68945, unknown: 0}
  - {<<: *ceiling, rules: {<<: *turn3, build: same-suit, spaces: none}, count: 1772, unknown: 0}
  - {<<: *ceiling, rules: {game: easthaven, spaces: any, returns: true}, sample: 2000000, count: 1655944, unknown: 1887}

  # Programs that cannot see the face-down cards.
  - &baseline {measure: win_rate, who: random, rules: *turn3, knowledge: memory, value: 0.07135, sample: 1000000, beside: random,
               source: Bjarnason et al. 2009, note: the paper defines neither a position nor a tie-break}
  - {<<: *baseline, who: greedy, value: 0.12992, beside: greedy}
  - {measure: win_rate, who: hindsight optimisation, rules: *turn3, knowledge: memory, value: 0.2720, sample: 20614, source: Bjarnason et al. 2009}
  - {measure: win_rate, who: ensemble UCT, rules: *turn3, knowledge: memory, value: 0.3697, sample: 4206, source: Bjarnason et al. 2009}
  - {measure: win_rate, who: tree search, rules: &draw1 {draw: 1, passes: null}, knowledge: memory, value: 0.632, sample: 1000, source: Milas 2025,
     note: the best of several settings}
  - {measure: win_rate, who: tree search, rules: &draw3 {draw: 3, passes: null}, knowledge: memory, value: 0.444, sample: 1000, source: Milas 2025,
     note: the best of several settings; its stock rule may not be the standard one}
  - {measure: win_rate, who: lonelybot's player, rules: *turn3, knowledge: memory, count: 7148, sample: 15024, source: lonelybot}
  - {measure: win_rate, who: lonelybot's player, rules: *turn1, knowledge: memory, count: 1033, sample: 1500, source: dannyboy637,
     note: its author later doubted the run}
  - &collins {measure: win_rate, who: rule list, rules: *draw1, knowledge: face-up, value: 0.535, sample: 100000, beside: guide, source: Collins}
  - {<<: *collins, rules: *draw3, value: 0.165}

  # People.
  - &solitaired {measure: win_rate, who: people, rules: *draw1, knowledge: human, count: 955805, sample: 2898974, source: Solitaired, secondary: true}
  - {<<: *solitaired, rules: *draw3, count: 158382, sample: 1429916}
  - &try {<<: *solitaired, count: 2017, sample: 6653, source: TrySolitaire, note: undo allowed; abandoned games count as lost}
  - {<<: *try, rules: *draw3, count: 160, sample: 1803}
  - {measure: win_rate, who: one careful person, rules: *turn3-no-return, knowledge: human, value: 0.43, sample: 442, source: Jupiter Scientific, secondary: true}

  # Vegas: $52 a deal, and $5 for each card on a foundation.
  - {<<: *ceiling, who: KSolve, source: KSolve, basis: sample, rules: &vegas1 {draw: 1, passes: 1}, sample: 2000, count: 557, unknown: 0}
  - {<<: *collins, rules: *vegas1, value: 0.040}
  - {<<: *collins, rules: &vegas3 {draw: 3, passes: 3}, value: 0.076}
  - &bill {measure: win_rate, who: version 3.2, rules: *vegas1, knowledge: not stated, value: 0.047, sample: 10000, source: Bill's Solitaire Tester}
  - {<<: *bill, rules: *vegas3, value: 0.086}
  - {<<: *bill, measure: dollars, value: -2.97}
  - {<<: *bill, measure: dollars, rules: *vegas3, value: -1.64}
  - &earlier {<<: *bill, who: an earlier version, value: 0.024, sample: 100000, note: the sample is at least this large}
  - {<<: *earlier, measure: dollars, value: -8.85}
  - {<<: *earlier, rules: *vegas3, value: 0.063, sample: 1000000, note: ""}
  - {<<: *earlier, measure: dollars, rules: *vegas3, value: -1.44, sample: 1000000, note: ""}

# The shortest wins that were proved, on the source's own deals. The percentiles are the 5th, the median and the 95th.
fewest_moves:
  - {source: KSolve, rules: *turn1, sample: 40000, proved: 36144, mean: 111.77, percentiles: [99, 111, 127]}
  - {source: KSolve, rules: *turn3, sample: 40000, proved: 32668, mean: 99.40, percentiles: [87, 98, 115]}
