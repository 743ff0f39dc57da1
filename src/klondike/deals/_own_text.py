"""Our text format: a line for each column, deepest card first, and one for the stock."""

from klondike.game._deal import Deal


def write_text(deal: Deal) -> str:
    lines = []
    for number, (*face_down, face_up) in enumerate(deal.tableau, 1):
        hidden = f"[{' '.join(map(str, face_down))}] " if face_down else ""
        lines.append(f"Column {number}: {hidden}{face_up}")
    return "\n".join([*lines, f"Stock: {' '.join(map(str, deal.stock))}"])
