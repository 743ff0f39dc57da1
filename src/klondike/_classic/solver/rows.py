"""What a solver records of a deal."""

from klondike._game.verdicts import VERDICT_OF, Proof, SearchResult, Verdict
from klondike._kernels.compile import Struct, code_of, inlined

NO_PROOF = code_of(Proof.NONE)
BY_WINNING_LINE = code_of(Proof.WINNING_LINE)
BY_BLOCK = code_of(Proof.BLOCKED)
BY_EASIER_GAME = code_of(Proof.EASIER_GAME)
BY_SEARCH = code_of(Proof.SEARCH)
UNDECIDED = -1  # as yet

_VERDICT_BY_PROOF = tuple(code_of(VERDICT_OF[proof]) for proof in Proof)


class SolveRow(Struct):
    verdict: int  # an index into Verdict
    nodes: int
    proof: int  # an index into Proof


@inlined
def conclude(row: SolveRow, proof: int, nodes: int, max_nodes: int) -> bool:
    """Fill in the row, if the deal is decided or the budget is spent."""
    if nodes > max_nodes:
        proof = NO_PROOF  # even if it was found: a larger budget must give the same record
    if proof == UNDECIDED:
        return False
    row.proof, row.nodes, row.verdict = proof, min(nodes, max_nodes), _VERDICT_BY_PROOF[proof]
    return True


def result_of(row: SolveRow) -> SearchResult:
    return SearchResult(list(Verdict)[row.verdict], int(row.nodes), list(Proof)[row.proof])
